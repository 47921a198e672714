import { type PageContent, type ReadOptions, readPage } from './read-page.js';

export interface Task {
  /** The bodies, one after another. */
  slab: SharedArrayBuffer;
  pages: { url: string; contentType: string; length: number }[];
  options: ReadOptions;
}

export interface TaskResult {
  contents: PageContent[];
  elapsedMs: number;
}

export default function readPages({ slab, pages, options }: Task): TaskResult {
  const start = performance.now();
  let offset = 0;
  const contents = pages.map(({ url, contentType, length }) => {
    const body = Buffer.from(slab, offset, length);
    offset += length;
    return readPage({ url, contentType, body }, options);
  });
  return { contents, elapsedMs: performance.now() - start };
}
