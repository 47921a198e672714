import { slices } from '../../core/collections/lists.js';
import { chunksOf } from '../../core/facts/chunks.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import { SiteContent } from '../../crawl/finished/site-content.js';

/** A JSON line for each chunk, by the order of the pages' URLs, so that two runs can be compared line by line. */
export async function* chunkLines(crawl: FinishedCrawl): AsyncGenerator<string> {
  const { store, pageRanks: ranking, options } = crawl;
  const site = await SiteContent.of(crawl);
  const { names } = ranking.graph;
  for (const urls of slices(names.all.filter((url) => !site.isLeftOut(url)))) {
    for (const page of await store.rows(urls)) {
      const { blocks, incomplete } = site.at(page.url);
      const pagerank = Number(ranking.printed(names.indexOf(page.url)));
      const chunks = chunksOf(blocks, page, options.chunkSize);
      yield chunks.map((chunk) => `${JSON.stringify({ ...chunk, pagerank, incomplete })}\n`).join('');
    }
  }
}
