import { counted } from '../../core/format.js';
import { type AnyOptions, warn } from '../../core/options/options.js';
import { KeptReader, PAGES_AT_ONCE } from '../../crawl/finished/kept-reader.js';
import { saveDigests, undigestedIds, undigestedPages } from '../../store/sql/kept-pages.js';
import type { Sql } from '../../store/sql/sql.js';

/** Gives each kept page that has none the digest of its content. Returns the ids of the pages that are left without. */
export async function completeDigests(sql: Sql, options: AnyOptions): Promise<number[]> {
  const reader = new KeptReader(sql, ['contentDigest'], options);
  try {
    for await (const rows of undigestedPages(sql, PAGES_AT_ONCE)) {
      options.signal?.throwIfAborted();
      if (options.stopSignal?.aborted) return [];
      options.onProgress?.('Reading the content of the kept pages');
      const read = await reader.readAll(rows);
      await saveDigests(
        sql,
        rows.map(([id], at) => [id, read[at]!.contentDigest ?? null]),
      );
    }
  } finally {
    await reader.close();
  }
  const left = await undigestedIds(sql);
  const remedy = 'crawl with --compare content to have it from the start';
  if (left.length > 0)
    warn(
      options,
      `${sql.name}: it lacks the content of ${counted(left.length, 'page')}, so the next revisit of each compares bytes; ${remedy}`,
    );
  return left;
}
