import type { Details, Needs } from '../records.js';
import { sha256 } from '../sha256.js';

/** Most crawls do not need the module, and each thread would load it for itself. */
const gzipped = (body: Buffer): Buffer => process.getBuiltinModule('node:zlib').gzipSync(body, { level: 4 });

export type KeptBody = Pick<Details, 'contentHash' | 'body'>;

/** What a store keeps of a page's bytes. They are copies: a small buffer is a view of a pool, which a thread would send whole. */
export function keptBody({ body, contentType }: { body: Buffer; contentType: string }, needs: Needs): KeptBody {
  return {
    contentHash: needs.hashes ? new Uint8Array(sha256(body)) : undefined,
    body: needs.bodies ? { contentType, gzip: new Uint8Array(gzipped(body)) } : undefined,
  };
}

/** Of a file it keeps the hash alone, by which a recrawl sees how often it changes. */
export function keptOfFile(body: Buffer, needs: Needs): KeptBody {
  return keptBody({ body, contentType: '' }, { ...needs, bodies: false });
}
