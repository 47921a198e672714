import { pipeline, Readable } from 'node:stream';
import { gunzipSync } from 'node:zlib';
import { extractLinks } from '../extract/extract-links.js';
import type { CrawlOptions } from '../options.js';
import { type Fetched, fetchedFromDisk, type Page } from '../records.js';
import type { Database } from '../store/sqlite/database.js';
import type { Source } from '../stream/typed.js';
import { WordCounts } from '../text/word-counts.js';

export const KEPT_PAGES = "crawled c JOIN bodies USING (id) WHERE outcome = 'ok'";

export function countUnkeptPages(db: Database): number {
  return db.get<[number]>(
    "SELECT count(*) FROM crawled WHERE outcome = 'ok' AND id NOT IN (SELECT id FROM bodies)",
  )![0];
}

/** The kept pages with these ids, read in the pool for their text. */
export function keptText(db: Database, ids: Iterable<number>, { threads }: CrawlOptions): Source<Page> {
  function* bodies(): Generator<Fetched> {
    for (const id of ids) {
      const sql = 'SELECT url, content_type, gzip FROM bodies JOIN urls USING (id) WHERE id = ?';
      const [url, contentType, gzip] = db.get<[string, string, Uint8Array]>(sql, id)!;
      let body: Buffer;
      try {
        body = gunzipSync(gzip);
      } catch {
        throw db.damage();
      }
      yield fetchedFromDisk(url, contentType, body);
    }
  }
  return pipeline(Readable.from(bodies(), { highWaterMark: 1 }), extractLinks({ keep: ['text'], threads }), () => {});
}

export async function keptWords(db: Database, options: CrawlOptions): Promise<WordCounts> {
  const unkept = countUnkeptPages(db);
  if (unkept > 0) {
    const command = `crawlrank recrawl ${db.name} --all --write words`;
    throw db.refusal(`words.csv needs kept pages, and ${unkept} were not kept; to fetch them, run: ${command}`);
  }
  const words = new WordCounts();
  for await (const { text = '' } of keptText(db, db.all<[number]>(`SELECT id FROM ${KEPT_PAGES}`).flat(), options))
    words.add(text);
  return words;
}
