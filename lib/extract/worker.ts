import { threadId } from 'node:worker_threads';
import type { Needs } from '../records.js';
import { lengthOf } from '../stream/split-body.js';
import { joinedIn } from './movable.js';
import { dictionary, type PageContent, type ReadOptions, readPage } from './read-page.js';
import type { Supplement } from './url-dictionary.js';

export interface TaskPage {
  url: string;
  contentType: string;
  /** The body. */
  parts: Uint8Array[];
}

export interface Task {
  pages: TaskPage[];
  options: ReadOptions;
  needs: Needs;
}

export interface TaskResult {
  contents: PageContent[];
  supplement: Supplement;
  threadId: number;
  elapsedMs: number;
}

// Most crawls need neither module, and each thread would load them for itself.
const sha256 = (body: Buffer): Buffer =>
  process.getBuiltinModule('node:crypto').createHash('sha256').update(body).digest();
const gzipped = (body: Buffer): Buffer => process.getBuiltinModule('node:zlib').gzipSync(body, { level: 4 });

/** It grows with the largest page, and is kept. */
let scratch = Buffer.alloc(0);

/** Valid until the next call. Fresh memory for each large page would cost more than the copy. */
function joined(parts: Uint8Array[]): Buffer {
  const [first] = parts;
  if (parts.length === 1) return Buffer.from(first!.buffer, first!.byteOffset, first!.length);
  if (scratch.length < lengthOf(parts)) scratch = Buffer.allocUnsafe(lengthOf(parts) * 2);
  return joinedIn(scratch, parts);
}

export default function readPages({ pages, options, needs }: Task): TaskResult {
  const start = performance.now();
  const contents = pages.map(({ url, contentType, parts }) => {
    const body = joined(parts);
    const content = readPage({ url, contentType, body }, options);
    // A copy, since a small buffer is a view of a larger one, all of which would be sent.
    if (needs.hashes) content.contentHash = new Uint8Array(sha256(body));
    if (needs.bodies) content.gzip = new Uint8Array(gzipped(body));
    return content;
  });
  return { contents, supplement: dictionary.supplement(), threadId, elapsedMs: performance.now() - start };
}
