import { sha256 } from '../../core/hashes.js';

const LONGEST_KEY = 255;

/** A host or domain as a key of a B-tree. A link can name one that is longer than any real name. */
export function keyOf(name: string): string {
  return name.length <= LONGEST_KEY ? name : sha256(name).toString('hex');
}

/** JSON that PostgreSQL can turn into text, which holds neither a NUL nor half a surrogate pair. */
export function json(value: unknown): string {
  const text = JSON.stringify(value);
  if (!text.includes('\\u')) return text;
  return text.replace(/\\(?:\\|u0000|ud[89a-f]..)/g, (escape) => (escape === '\\\\' ? escape : '\ufffd'));
}

/** Bytes as a JSON string that reads as `bytea`. */
export function bytea(bytes: Uint8Array): string {
  return `\\x${Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('hex')}`;
}

/** A value for a `bigint[]`. */
export function ids(list: Iterable<number>): string {
  return `{${[...list].join()}}`;
}
