import { isPlausibleLoss } from '../../core/http/plausibility.js';
import { urlsOfIds } from '../../store/sql/link-rows.js';
import { forgetResultsAfter, hasProspects, lastFetchedAt, pageIds } from '../../store/sql/staged.js';
import type { StateStore } from '../../store/sql/state-store.js';
import { RecrawlHeld } from './held.js';
import { countOf, type Losses, lossesOf } from './losses.js';

const LEAST_SAMPLE = 5;

export interface Ran {
  pages: number;
  hasReadSitemaps: boolean;
  wasStopped: boolean;
}

export interface Runner {
  /** Makes the queued revisits. */
  revisit(): Promise<Ran>;
  /** Fetches what the staged answers newly link. Page budgets are raised by the pages that may be gone. */
  tryLinks(spare: number): Promise<Ran>;
}

/** `put off` is a round that was cut short before it could show that its losses are few. */
export type Verdict = { hasReadSitemaps: boolean } & (
  | { is: 'plausible'; doubted: number[] }
  | { is: 'put off' }
  | { is: 'held'; error: RecrawlHeld }
);

/** The unvisited pages whose answers could change the verdict. */
function worthAsking(losses: Losses, { all, unvisited }: { all: number[]; unvisited: number[] }): number[] {
  const { moves, suspects, unlinked } = losses;
  if (isPlausibleLoss(countOf(losses), all.length)) {
    // Few pages may be due at a time, and a bad day would then take the site a few pages a round.
    const visited = all.length - unvisited.length;
    return suspects > visited / 2 ? unvisited.slice(0, Math.max(2 * visited, LEAST_SAMPLE)) : [];
  }
  // When a site moves, the pages that were not due only look unlinked.
  const open = new Set(moves.confirmed + moves.unconfirmed > 0 ? unvisited : []);
  return unlinked.filter((id) => open.has(id));
}

/** Makes the revisits of a round, and asks for as much more as it takes to judge them. It replaces no stored result. */
export async function judgedRevisits(
  store: StateStore,
  runner: Runner,
  { acceptLosses, maxDepth }: { acceptLosses?: boolean; maxDepth?: number },
): Promise<Verdict> {
  const { sql } = store;
  let { hasReadSitemaps, wasStopped } = await runner.revisit();
  if (acceptLosses || !(await hasProspects(sql, hasReadSitemaps)))
    return { is: 'plausible', doubted: [], hasReadSitemaps };

  let pages = await pageIds(sql);
  const assess = (): Promise<Losses> => lossesOf(sql, pages.all, { hasReadSitemaps, maxDepth });
  let losses = await assess();
  const asked = new Set<number>();
  for (let ids; !wasStopped && (ids = worthAsking(losses, pages).filter((id) => !asked.has(id))).length > 0; ) {
    for (const id of ids) asked.add(id);
    await store.queueRevisits(Array.from(await urlsOfIds(sql, ids), ([id, url]) => ({ id, url, isRedirect: false })));
    const ran = await runner.revisit();
    wasStopped = ran.wasStopped;
    hasReadSitemaps &&= ran.hasReadSitemaps;
    pages = await pageIds(sql);
    losses = await assess();
  }

  const total = pages.all.length;
  // A new page may link to those that seem unlinked, and the target of a move has yet to show that it is a page.
  const isOpen = losses.unlinked.length + losses.moves.unconfirmed > 0;
  let beforeTrial: number | undefined;
  if (isOpen && !isPlausibleLoss(countOf(losses) + losses.moves.unconfirmed, total)) {
    beforeTrial = await lastFetchedAt(sql);
    store.phase = 'trial';
    wasStopped ||= (await runner.tryLinks(countOf(losses) + losses.moves.unconfirmed)).wasStopped;
    losses = await assess();
  }

  const visited = total - pages.unvisited.length;
  const isHeld = !isPlausibleLoss(countOf(losses), total);
  const isPutOff = wasStopped && (losses.suspects > visited / 5 || !isPlausibleLoss(countOf(losses), visited));
  if (!isHeld && !isPutOff) return { is: 'plausible', doubted: losses.doubted, hasReadSitemaps };
  if (beforeTrial !== undefined) await forgetResultsAfter(sql, beforeTrial);
  return isHeld
    ? { is: 'held', error: new RecrawlHeld(losses, total), hasReadSitemaps }
    : { is: 'put off', hasReadSitemaps };
}
