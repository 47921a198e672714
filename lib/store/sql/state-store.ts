import type { Page } from '../../core/records.js';
import { depthOf, type Entry } from '../admission.js';
import type { CrawlStore } from '../coordinator.js';
import { isNotModified } from '../revisit.js';
import type { StateReader } from './reader.js';

/** A URL to ask for again. */
export interface Revisit {
  id: number;
  url: string;
  isRedirect: boolean;
}

/** A store that outlives its run. */
export interface StateStore extends CrawlStore, StateReader {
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
  const stored = await state.pagesAt(pages.map(({ url }) => url));
  for (const page of pages) {
    const row = stored.get(page.url);
    if (isNotModified(page)) Object.assign(page, row, { status: 304 });
    // A redirect that is only staged has another row.
    else if (row?.redirectTo === page.redirectTo) Object.assign(page, row);
  }
}
