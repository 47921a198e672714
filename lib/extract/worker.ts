import { kTransferable, kValue, markMovable } from 'tinypool';
import { type PageContent, type ReadOptions, readPage } from './read-page.js';

export interface Task {
  /** The bodies, one after another. */
  slab: ArrayBuffer;
  pages: { url: string; contentType: string; length: number }[];
  options: ReadOptions;
}

export interface TaskResult {
  contents: PageContent[];
  elapsedMs: number;
  slab: ArrayBuffer;
}

export default function readPages({ slab, pages, options }: Task): object {
  const start = performance.now();
  let offset = 0;
  const contents = pages.map(({ url, contentType, length }) => {
    const body = Buffer.from(slab, offset, length);
    offset += length;
    return readPage({ url, contentType, body }, options);
  });
  const result: TaskResult = { contents, elapsedMs: performance.now() - start, slab };
  const movable = { [kTransferable]: slab, [kValue]: result };
  markMovable(movable);
  return movable;
}
