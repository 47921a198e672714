import { threadId } from 'node:worker_threads';
import { kTransferable, kValue, markMovable } from 'tinypool';
import type { Needs } from '../records.js';
import { dictionary, type PageContent, type ReadOptions, readPage } from './read-page.js';
import type { Supplement } from './url-dictionary.js';

export interface Task {
  /** The bodies, one after another. */
  slab: ArrayBuffer;
  pages: { url: string; contentType: string; length: number }[];
  options: ReadOptions;
  needs: Needs;
}

export interface TaskResult {
  contents: PageContent[];
  supplement: Supplement;
  threadId: number;
  elapsedMs: number;
  slab: ArrayBuffer;
}

// Most crawls need neither module, and each thread would load them for itself.
const sha256 = (body: Buffer): Buffer =>
  process.getBuiltinModule('node:crypto').createHash('sha256').update(body).digest();
const gzipped = (body: Buffer): Buffer => process.getBuiltinModule('node:zlib').gzipSync(body, { level: 4 });

export default function readPages({ slab, pages, options, needs }: Task): object {
  const start = performance.now();
  let offset = 0;
  const contents = pages.map(({ url, contentType, length }) => {
    const body = Buffer.from(slab, offset, length);
    offset += length;
    const content = readPage({ url, contentType, body }, options);
    // A copy, since a small buffer is a view of a larger one, all of which would be sent.
    if (needs.hashes) content.contentHash = new Uint8Array(sha256(body));
    if (needs.bodies) content.gzip = new Uint8Array(gzipped(body));
    return content;
  });
  const supplement = dictionary.supplement();
  const result: TaskResult = { contents, supplement, threadId, elapsedMs: performance.now() - start, slab };
  const movable = { [kTransferable]: slab, [kValue]: result };
  markMovable(movable);
  return movable;
}
