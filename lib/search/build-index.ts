import { createHash } from 'node:crypto';
import { slices } from '../collections/slices.js';
import type { LinkStore } from '../graph/link-store.js';
import type { Ranking } from '../graph/ranking.js';
import { reading } from '../open-state.js';
import { type CrawlOptions, checkOptions, warn } from '../options/options.js';
import type { Page } from '../records.js';
import { keptPages, keptText } from '../results/kept-text.js';
import { rankPages } from '../results/ranked-crawl.js';
import { storedLinks } from '../results/stored-links.js';
import { setIndexState } from '../store/sql/index-state.js';
import type { StateReader } from '../store/sql/reader.js';
import type { Query } from '../store/sql/sql.js';
import type { Opened } from '../store/stored-options.js';
import { inboundAnchors } from './inbound-anchors.js';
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
  const build = async ({ store, options: completed }: Opened<StateReader, IndexOptions>): Promise<IndexFigures> => {
    const graph = await storedLinks(store, completed);
    return updateIndex(store, graph, await rankPages(graph, completed), options);
  };
  return reading(state, options, build, 'write');
}

/** @internal A page is read again only if its bytes, or the anchors of the links to it, have changed. */
export async function updateIndex(
  state: StateReader,
  graph: LinkStore,
  { graph: { names }, scores, standIns }: Ranking,
  options: IndexOptions,
): Promise<IndexFigures> {
  const { sql } = state;
  const { kept, unkept } = await keptPages(sql);
  if (kept.size === 0) throw withoutKeptPages(sql);
  if (unkept > 0) warn(options, `${unkept} pages are left out: ${withoutKeptPages(sql).message}`);
  // A page that has no rank can still be found, after those that have.
  const relativeRank = (node: number): number =>
    Math.max(scores[standIns?.[node] ?? node]! * names.length, LOWEST_RANK);
  const relativeRanks = new Map(names.all.map((url, node) => [url, relativeRank(node)]));

  async function remove(query: Query, id: number): Promise<void> {
    if ((await query('DELETE FROM indexed WHERE id = $1 RETURNING id', id)).length === 0) return;
    await sql.searchTable.remove(query, id);
    await query('DELETE FROM texts WHERE id = $1', id);
  }

  return sql.indexing(async (query) => {
    await query('BEGIN');
    const anchorsOf = await inboundAnchors(query, state, graph);
    const rows = await query<[number, string, number]>('SELECT id, signature, relative_rank FROM indexed');
    const unmatched = new Map(rows.map(([id, ...known]) => [id, known]));
    const stale = new Map<string, { id: number; node: number; hash: string; signature: string }>();
    for (const nodes of slices([...graph.pageIds.view()].filter((node) => kept.has(graph.urls[node]!)))) {
      for (const [at, anchors] of (await anchorsOf(nodes)).entries()) {
        const url = graph.urls[nodes[at]!]!;
        const { id, hash } = kept.get(url)!;
        const signature = createHash('sha1')
          .update(hash + anchors)
          .digest('base64');
        const [knownSignature, knownRank] = unmatched.get(id) ?? [];
        unmatched.delete(id);
        if (knownSignature !== signature) stale.set(url, { id, node: nodes[at]!, hash, signature });
        else if (knownRank !== relativeRanks.get(url))
          await query('UPDATE indexed SET relative_rank = $2 WHERE id = $1', id, relativeRanks.get(url)!);
      }
    }
    for (const id of unmatched.keys()) await remove(query, id);
    if (stale.size > 0) await setIndexState(query, 'partial');
    await query('COMMIT');

    async function write(pages: Page[]): Promise<void> {
      const anchors = await anchorsOf(pages.map(({ url }) => stale.get(url)!.node));
      await query('BEGIN');
      for (const [at, { url, title, text = '' }] of pages.entries()) {
        const { id, signature, hash } = stale.get(url)!;
        await remove(query, id);
        await sql.searchTable.insert(query, id, { title: folded(title), text: folded(text), anchors: anchors[at]! });
        await query('INSERT INTO texts VALUES ($1, $2, $3)', id, title, text);
        await query(
          'INSERT INTO indexed VALUES ($1, $2, $3, $4, $5)',
          id,
          url,
          relativeRanks.get(url)!,
          hash,
          signature,
        );
      }
      await query('COMMIT');
    }
    const batch: Page[] = [];
    let length = 0;
    for await (const page of keptText(sql, stale, options)) {
      length += page.text?.length ?? 0;
      if (batch.push(page) < BATCH_PAGES && length < BATCH_LENGTH) continue;
      await write(batch.splice(0));
      length = 0;
    }
    await write(batch);
    await setIndexState(query, 'complete');
    return { pages: kept.size, updated: stale.size, removed: unmatched.size };
  });
}
