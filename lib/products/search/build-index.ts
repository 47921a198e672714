import { createHash } from 'node:crypto';
import { slices } from '../../core/collections/lists.js';
import { type CrawlOptions, checkOptions, warn } from '../../core/options/options.js';
import type { PageWith } from '../../core/records.js';
import { type FinishedCrawl, finishedState } from '../../crawl/finished/finished-crawl.js';
import { reading } from '../../store/open-state.js';
import { keptPages, unkeptCount } from '../../store/sql/kept-pages.js';
import { type IndexedPage, IndexWriter } from '../../store/sql/search-index.js';
import { inboundAnchors, joinedAnchors } from './inbound-anchors.js';
import { withoutKeptPages } from './search.js';
import { folded } from './terms.js';

export interface IndexFigures {
  /** Pages in the index now. */
  pages: number;
  updated: number;
  removed: number;
}

export type IndexOptions = Pick<CrawlOptions, 'threads' | 'onWarning'>;

/** A transaction takes this much text, or this many pages. A kill loses no more. */
const BATCH_LENGTH = 2 * 2 ** 20;
const BATCH_PAGES = 200;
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

/** @internal A page is read again only if its bytes, or the anchors of the links to it, have changed. */
export async function updateIndex(crawl: FinishedCrawl): Promise<IndexFigures> {
  const { sql } = crawl.state!;
  const kept = await keptPages(sql);
  const unkept = await unkeptCount(sql);
  if (kept.size === 0) throw withoutKeptPages(sql);
  if (unkept > 0) warn(crawl.options, `${unkept} pages are left out: ${withoutKeptPages(sql).message}`);
  return sql.indexing(async (query) => {
    const writer = new IndexWriter(sql, query);
    const { stale, removed } = await writer.inTransaction(() => findStale(writer, crawl, kept));
    async function write(pages: PageWith<['text']>[]): Promise<void> {
      const anchors = await joinedAnchors(
        writer,
        pages.map(({ url }) => stale.get(url)!.node),
      );
      for (const [at, { url, title, text }] of pages.entries())
        await writer.put(
          { ...stale.get(url)!, url, title, text },
          { title: folded(title), text: folded(text), anchors: anchors[at]! },
        );
    }
    const batch: PageWith<['text']>[] = [];
    let length = 0;
    for await (const page of crawl.pages({ keep: ['text'], urls: stale.keys() })) {
      length += page.text.length;
      if (batch.push(page) < BATCH_PAGES && length < BATCH_LENGTH) continue;
      await writer.inTransaction(() => write(batch.splice(0)));
      length = 0;
    }
    await writer.inTransaction(() => write(batch));
    await writer.setState('complete');
    return { pages: kept.size, updated: stale.size, removed };
  });
}

/** `node` is its id in the graph. */
type Stale = Omit<IndexedPage, 'url' | 'title' | 'text'> & { node: number };

/** Finds the pages that have to be read. On the way, it updates the ranks of the others, and removes those that are gone. */
async function findStale(
  writer: IndexWriter,
  { state, graph, pageRanks }: FinishedCrawl,
  kept: Map<string, { id: number; hash: string }>,
): Promise<{ stale: Map<string, Stale>; removed: number }> {
  const {
    graph: { names },
    scores,
    standIns,
  } = pageRanks;
  await writer.listAnchors(inboundAnchors(state!, graph));
  const unmatched = await writer.indexed();
  const stale = new Map<string, Stale>();
  for (const nodes of slices([...graph.pageIds.view()].filter((node) => kept.has(graph.urls[node]!)))) {
    for (const [at, anchors] of (await joinedAnchors(writer, nodes)).entries()) {
      const url = graph.urls[nodes[at]!]!;
      const { id, hash } = kept.get(url)!;
      const signature = createHash('sha1')
        .update(hash + anchors)
        .digest('base64');
      const ranked = names.indexOf(url);
      // A page that has no rank can still be found, after those that have.
      const relativeRank = Math.max(scores[standIns?.[ranked] ?? ranked]! * names.length, LOWEST_RANK);
      const [knownSignature, knownRank] = unmatched.get(id) ?? [];
      unmatched.delete(id);
      if (knownSignature !== signature) stale.set(url, { id, node: nodes[at]!, hash, signature, relativeRank });
      else if (knownRank !== relativeRank) await writer.setRank(id, relativeRank);
    }
  }
  for (const id of unmatched.keys()) await writer.remove(id);
  if (stale.size > 0) await writer.setState('partial');
  return { stale, removed: unmatched.size };
}
