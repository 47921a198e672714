import { digestEnding, digestOf } from '../../core/facts/content.js';
import { counted } from '../../core/format.js';
import { type AnyOptions, warn } from '../../core/options/options.js';
import { KeptReader, PAGES_AT_ONCE } from '../../crawl/finished/kept-reader.js';
import { saveDigests, undigestedIds, undigestedPages } from '../../store/sql/kept-pages.js';
import type { StateReader } from '../../store/sql/reader.js';

/**
 * Gives each kept page the digest that this run would make of it, so that a new converter or selector changes no page. Returns
 * the ids of the pages that are left without any.
 */
export async function completeDigests(state: StateReader, options: AnyOptions): Promise<number[]> {
  const { sql } = state;
  const reader = new KeptReader(sql, ['contentDigest'], options);
  try {
    for await (const rows of undigestedPages(sql, digestEnding(options), PAGES_AT_ONCE)) {
      options.signal?.throwIfAborted();
      if (options.stopSignal?.aborted) return [];
      options.onProgress?.('Reading the content of the kept pages');
      const [kept, others] = [rows.filter(([, , , isKept]) => isKept), rows.filter(([, , , isKept]) => !isKept)];
      const read = await reader.readAll(kept.map(([id, url]) => [id, url]));
      // A page that was not kept goes on with the hash of its Markdown as that was.
      const facts = await state.facts(others.map(([, url]) => url));
      await saveDigests(sql, [
        ...kept.map(([id], at) => [id, read[at]!.contentDigest ?? null] as const),
        ...others.map(
          ([id, , digest], at) =>
            [id, digestOf(digest!.split(/[.@]/)[0]!, facts[at]!.extracted ?? {}, options)] as const,
        ),
      ]);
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
