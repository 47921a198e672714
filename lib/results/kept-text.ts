import { pipeline, Readable } from 'node:stream';
import { gunzipSync } from 'node:zlib';
import { extractLinks } from '../extract/extract-links.js';
import type { CrawlOptions } from '../options/options.js';
import type { Page } from '../records.js';
import { hexOf } from '../store/sql/reader.js';
import type { Sql } from '../store/sql/sql.js';
import { refusal } from '../store/state-name.js';
import type { Source } from '../stream/typed.js';
import { WordCounts } from '../text/word-counts.js';

/** The pages whose bodies were kept, by URL, and how many were not. */
export async function keptPages({
  query,
}: Sql): Promise<{ kept: Map<string, { id: number; hash: string }>; unkept: number }> {
  const rows = await query<[number | null, string, Uint8Array]>(
    "SELECT b.id, url, content_hash FROM crawled c LEFT JOIN bodies b ON b.id = c.id WHERE outcome = 'ok'",
  );
  const kept = new Map(rows.flatMap(([id, url, hash]) => (id === null ? [] : [[url, { id, hash: hexOf(hash) }]])));
  return { kept, unkept: rows.length - kept.size };
}

/** These kept pages, read in the pool for their text. */
export function keptText(sql: Sql, pages: Iterable<[string, { id: number }]>, { threads }: CrawlOptions): Source<Page> {
  async function* bodies(): AsyncGenerator<object> {
    for (const [url, { id }] of pages) {
      const [row] = await sql.query<[string, Uint8Array]>('SELECT content_type, gzip FROM bodies WHERE id = $1', id);
      let body: Buffer;
      try {
        body = gunzipSync(row![1]);
      } catch {
        throw refusal(sql, `the kept page of ${url} is damaged; restore the state from a copy`);
      }
      yield { url, outcome: 'ok', headers: { 'content-type': row![0] }, body };
    }
  }
  return pipeline(Readable.from(bodies(), { highWaterMark: 1 }), extractLinks({ keep: ['text'], threads }), () => {});
}

export async function keptWords(sql: Sql, options: CrawlOptions): Promise<WordCounts> {
  const { kept, unkept } = await keptPages(sql);
  if (unkept > 0) {
    const command = `crawlrank recrawl ${sql.name} --all --write words`;
    throw refusal(sql, `words.csv needs kept pages, and ${unkept} were not kept; to fetch them, run: ${command}`);
  }
  const words = new WordCounts();
  for await (const { text = '' } of keptText(sql, kept, options)) words.add(text);
  return words;
}
