import type { Page } from '../../records.js';
import { depthOf, type Entry } from '../admission.js';
import type { Store } from '../store.js';
import type { StateReader } from './reader.js';
import { isNotModified } from './revisit.js';

/** A URL to ask for again. */
export interface Revisit {
  id: number;
  url: string;
  isRedirect: boolean;
}

/** A store that outlives its run. */
export interface StateStore extends Store, StateReader {
  /** In the first half of a recrawl, the frontier gets the revisits only. New URLs wait for the second. */
  phase: 'crawl' | 'revisit' | 'follow-up';
  /** How it answered whether a URL was known, if it counts that. */
  readonly lookups?: object;
  queueRevisits(revisits: readonly Revisit[]): Promise<void>;
  /** Ends this run's writing. What is read afterwards is one snapshot, whatever other workers do. */
  freeze(): Promise<void>;
}

/** Gives pages that were just settled what only the state knows: the depth, a loop, or the content behind a 304. */
export async function completePages(state: StateReader, settled: readonly [Page, Entry][]): Promise<void> {
  for (const [page, entry] of settled) page.depth = depthOf(entry);
  const pages = settled.flatMap(([page, { isSettled }]) =>
    isSettled && (page.redirectTo !== null || isNotModified(page)) ? [page] : [],
  );
  if (pages.length === 0) return;
  const unchanged = pages.filter(isNotModified);
  const [rows, links] = await Promise.all([
    state.rows(pages.map(({ url }) => url)),
    unchanged.length > 0 ? state.links(unchanged.map(({ url }) => url)) : [],
  ]);
  const rowOf = new Map(rows.map((row) => [row.url, row]));
  for (const page of pages) if (page.redirectTo !== null) Object.assign(page, rowOf.get(page.url));
  unchanged.forEach((page, at) => Object.assign(page, { title: rowOf.get(page.url)!.title, links: links[at] }));
}
