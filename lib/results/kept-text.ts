import { pipeline, Readable } from 'node:stream';
import { extractLinks } from '../extract/extract-links.js';
import type { Keep } from '../facts/list.js';
import { PARTLY_RENDERED } from '../http/evidence.js';
import type { CrawlOptions } from '../options/options.js';
import type { Page } from '../records.js';
import { keptBodyOf } from '../store/sql/bodies.js';
import { hexOf } from '../store/sql/reader.js';
import { urlsWithDetail } from '../store/sql/recrawl.js';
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

/** These kept pages, read in the pool for their text or what else `keep` names. */
export function keptText(
  sql: Sql,
  pages: Iterable<[string, { id: number }]>,
  { threads, render, onWarning }: CrawlOptions,
  keep: readonly Keep[] = ['text'],
): Source<Page> {
  async function* bodies(): AsyncGenerator<object> {
    for (const [url, { id }] of pages) {
      const { contentType, body } = await keptBodyOf(sql, id, url);
      yield { url, outcome: 'ok', headers: { 'content-type': contentType }, body };
    }
  }
  return pipeline(
    Readable.from(bodies(), { highWaterMark: 1 }),
    extractLinks({ keep, threads, render, onWarning }),
    () => {},
  );
}

/** Throws unless every page was kept, which `--write` with that name needs. */
async function allKept(sql: Sql, file: string, output: string): Promise<Map<string, { id: number }>> {
  const { kept, unkept } = await keptPages(sql);
  if (unkept === 0) return kept;
  const command = `crawlrank recrawl ${sql.name} --all --write ${output}`;
  throw refusal(sql, `${file} needs kept pages, and ${unkept} were not kept; to fetch them, run: ${command}`);
}

export async function keptMarkdown(sql: Sql, options: CrawlOptions): Promise<AsyncIterable<Page>> {
  const kept = await allKept(sql, 'markdown/', 'markdown');
  const partly = new Set(await urlsWithDetail(sql, PARTLY_RENDERED));
  async function* pages(): AsyncGenerator<Page> {
    for await (const page of keptText(sql, kept, options, ['markdown'])) {
      if (page.outcome !== 'ok') yield { ...page, incomplete: 'conversion' };
      else yield partly.has(page.url) ? { incomplete: 'rendering', ...page } : page;
    }
  }
  return { [Symbol.asyncIterator]: pages };
}

export async function keptWords(sql: Sql, options: CrawlOptions): Promise<WordCounts> {
  const kept = await allKept(sql, 'words.csv', 'words');
  const words = new WordCounts();
  for await (const { text = '' } of keptText(sql, kept, options)) words.add(text);
  return words;
}
