import { gunzipSync } from 'node:zlib';
import { refusal } from '../state-name.js';
import type { Sql } from './sql.js';

/** A page that is known to be kept. */
export async function keptBodyOf(sql: Sql, id: number, url: string): Promise<{ contentType: string; body: Buffer }> {
  const [row] = await sql.query<[string, Uint8Array]>('SELECT content_type, gzip FROM bodies WHERE id = $1', id);
  try {
    return { contentType: row![0], body: gunzipSync(row![1]) };
  } catch {
    throw refusal(sql, `the kept page of ${url} is damaged; restore the state from a copy`);
  }
}
