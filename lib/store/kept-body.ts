import { promisify } from 'node:util';
import { sha256 } from '../core/hashes.js';
import type { Details, Needs } from '../core/records.js';

/** What a store keeps of a page's bytes. They are copies: a small buffer is a view of a pool, which it would hold on to. */
export type KeptBody = Pick<Details, 'contentHash' | 'body'>;

/** Of a file a store keeps the hash alone, by which a recrawl sees how often it changes. */
export function keptHash(body: Buffer, needs: Needs): KeptBody {
  return { contentHash: needs.hashes ? new Uint8Array(sha256(body)) : undefined };
}

/** Not for a parser thread: Node aborts the whole process if a thread is stopped while it sets up zlib. */
export async function gzippedBody(body: Buffer, contentType: string): Promise<Details['body']> {
  // Most crawls do not need the module.
  const gzip = promisify(process.getBuiltinModule('node:zlib').gzip);
  return { contentType, gzip: new Uint8Array(await gzip(body, { level: 4 })) };
}
