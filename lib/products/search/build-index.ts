import { createHash } from 'node:crypto';
import { slices } from '../../core/collections/lists.js';
import { chunksOf } from '../../core/facts/chunks.js';
import { type Block, plainText } from '../../core/facts/content.js';
import { oneLine } from '../../core/facts/label.js';
import { formatCount } from '../../core/format.js';
import { type CrawlOptions, checkOptions, warn } from '../../core/options/options.js';
import { type FinishedCrawl, finishedState } from '../../crawl/finished/finished-crawl.js';
import { SiteContent } from '../../crawl/finished/site-content.js';
import { reading } from '../../store/open-state.js';
import { keptPages, unkeptCount } from '../../store/sql/kept-pages.js';
import { type IndexedPage, IndexWriter, type IndexedSection } from '../../store/sql/search-index.js';
import { inboundAnchors, joinedAnchors } from './inbound-anchors.js';
import { withoutKeptPages } from './search.js';
import { asHeading, stemsOf } from './stems.js';
import { folded } from './terms.js';

export interface IndexFigures {
  /** Pages in the index now. */
  pages: number;
  updated: number;
  removed: number;
}

export type IndexOptions = Pick<CrawlOptions, 'content' | 'drop' | 'threads' | 'onWarning'>;

/** A transaction takes this many pages. A kill loses no more. */
const BATCH_PAGES = 100;
const LOWEST_RANK = 1e-6;

/** Builds or updates the search index of a state from its kept pages. It fetches nothing. */
export async function buildIndex(state: string, options: IndexOptions = {}): Promise<IndexFigures> {
  checkOptions(options);
  return reading(
    state,
    options,
    async (opened) => updateIndex(await finishedState(opened.store, opened.options)),
    'write',
  );
}

function sectionsOf(blocks: readonly Block[], page: { url: string; title: string }): IndexedSection[] {
  return chunksOf(blocks, page).map(({ url, title, headings, text }) => {
    const above = stemsOf([title, ...headings.slice(-2)].join(' '));
    return {
      url,
      headings,
      text,
      stems: [...new Set([...stemsOf(plainText(text)), ...above, ...above.map(asHeading)])],
    };
  });
}

/** @internal A page is indexed again only if its content, or the anchors of the links to it, have changed. */
export async function updateIndex(crawl: FinishedCrawl): Promise<IndexFigures> {
  const { sql } = crawl.state!;
  const kept = await keptPages(sql);
  const unkept = await unkeptCount(sql);
  if (kept.size === 0) throw withoutKeptPages(sql);
  if (unkept > 0) warn(crawl.options, `${unkept} pages are left out: ${withoutKeptPages(sql).message}`);
  const site = await SiteContent.of(crawl);
  for (const url of kept.keys()) if (site.isCopy(url) && kept.has(site.originalOf(url))) kept.delete(url);
  return sql.indexing(async (query) => {
    const writer = new IndexWriter(sql, query);
    const { stale, removed } = await writer.inTransaction(() => findStale(writer, crawl, kept, site));
    for (const [count, pages] of [...slices(stale, BATCH_PAGES)].entries()) {
      crawl.options.onProgress?.(`Indexing pages: ${formatCount(count * BATCH_PAGES)} of ${formatCount(stale.length)}`);
      await writer.inTransaction(async () => {
        const anchors = await joinedAnchors(
          writer,
          pages.map(({ node }) => node),
        );
        for (const [at, page] of pages.entries()) {
          const { blocks } = site.at(page.url);
          const text = oneLine(blocks.map((block) => plainText(block.text)).join(' '));
          const terms = { title: folded(page.title), text: folded(text), anchors: anchors[at]! };
          await writer.put({ ...page, text, sections: sectionsOf(blocks, page) }, terms);
        }
      });
    }
    await writer.setState('complete');
    return { pages: kept.size, updated: stale.length, removed };
  });
}

/** `node` is its id in the graph. */
type Stale = Omit<IndexedPage, 'text' | 'sections'> & { node: number };

/** Finds the pages that have to be read. On the way, it updates the ranks of the others, and removes those that are gone. */
async function findStale(
  writer: IndexWriter,
  { state, graph, pageRanks }: FinishedCrawl,
  kept: Map<string, { id: number; hash: string }>,
  site: SiteContent,
): Promise<{ stale: Stale[]; removed: number }> {
  const { scores, standIns } = pageRanks;
  const { names } = pageRanks.graph;
  await writer.listAnchors(inboundAnchors(state!, graph));
  const unmatched = await writer.indexed();
  const stale: Stale[] = [];
  for (const nodes of slices([...graph.pageIds.view()].filter((node) => kept.has(graph.urls[node]!)))) {
    const rows = await state!.rows(nodes.map((node) => graph.urls[node]!));
    for (const [at, anchors] of (await joinedAnchors(writer, nodes)).entries()) {
      const { url, title } = rows[at]!;
      const { id, hash } = kept.get(url)!;
      const signature = createHash('sha1')
        .update(JSON.stringify([hash, anchors, site.at(url).blocks]))
        .digest('base64');
      const ranked = names.indexOf(url);
      // A page that has no rank can still be found, after those that have.
      const relativeRank = Math.max((scores[standIns?.[ranked] ?? ranked] ?? 0) * names.length, LOWEST_RANK);
      const [knownSignature, knownRank] = unmatched.get(id) ?? [];
      unmatched.delete(id);
      if (knownSignature !== signature) stale.push({ id, url, title, node: nodes[at]!, hash, signature, relativeRank });
      else if (knownRank !== relativeRank) await writer.setRank(id, relativeRank);
    }
  }
  for (const id of unmatched.keys()) await writer.remove(id);
  if (stale.length > 0) await writer.setState('partial');
  return { stale, removed: unmatched.size };
}
