import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { kTransferable, kValue, markMovable } from 'tinypool';
import type { Needs } from '../records.js';
import { type PageContent, type ReadOptions, readPage } from './read-page.js';

export interface Task {
  /** The bodies, one after another. */
  slab: ArrayBuffer;
  pages: { url: string; contentType: string; length: number }[];
  options: ReadOptions;
  needs: Needs;
}

export interface TaskResult {
  contents: PageContent[];
  elapsedMs: number;
  slab: ArrayBuffer;
}

export default function readPages({ slab, pages, options, needs }: Task): object {
  const start = performance.now();
  let offset = 0;
  const contents = pages.map(({ url, contentType, length }) => {
    const body = Buffer.from(slab, offset, length);
    offset += length;
    const content = readPage({ url, contentType, body }, options);
    // A copy, since a small buffer is a view of a larger one, all of which would be sent.
    if (needs.hashes) content.contentHash = new Uint8Array(createHash('sha256').update(body).digest());
    if (needs.bodies) content.gzip = new Uint8Array(gzipSync(body, { level: 4 }));
    return content;
  });
  const result: TaskResult = { contents, elapsedMs: performance.now() - start, slab };
  const movable = { [kTransferable]: slab, [kValue]: result };
  markMovable(movable);
  return movable;
}
