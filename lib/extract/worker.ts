import type { Needs } from '../records.js';
import { BatchMemory } from './batch-memory.js';
import {
  dictionary,
  type PageContent,
  type PageSource,
  type ReadOptions,
  readPage,
  resetReaders,
} from './read-page.js';
import type { Supplement } from './url-dictionary.js';

export type PageHead = Omit<PageSource, 'body'>;

export interface Task {
  heads: PageHead[];
  /** A `BatchMemory`, and where each body ends in it. */
  buffer: SharedArrayBuffer;
  ends: number[];
  options: ReadOptions;
  needs: Needs;
}

export interface Unreadable {
  whyUnreadable: string;
}

export interface TaskResult {
  contents: (PageContent | Unreadable)[];
  supplement: Supplement;
  elapsedMs: number;
}

// Most crawls need neither module, and each thread would load them for itself.
const sha256 = (body: Buffer): Buffer =>
  process.getBuiltinModule('node:crypto').createHash('sha256').update(body).digest();
const gzipped = (body: Buffer): Buffer => process.getBuiltinModule('node:zlib').gzipSync(body, { level: 4 });

function contentOf(source: PageSource, { options, needs }: Task): PageContent | Unreadable {
  try {
    const content = readPage(source, options);
    // A copy, since a small buffer is a view of a larger one, all of which would be sent.
    if (needs.hashes) content.contentHash = new Uint8Array(sha256(source.body));
    if (needs.bodies) content.gzip = new Uint8Array(gzipped(source.body));
    return content;
  } catch (error) {
    resetReaders();
    return { whyUnreadable: String(error) };
  }
}

export default function readPages(task: Task): TaskResult {
  const start = performance.now();
  const memory = new BatchMemory(task.buffer);
  const contents = task.heads.map(({ url, contentType, refresh }, at) => {
    memory.current = at;
    return contentOf({ url, contentType, refresh, body: memory.body(task.ends, at) }, task);
  });
  memory.current = -1;
  return { contents, supplement: dictionary.supplement(), elapsedMs: performance.now() - start };
}
