// What an answer does to a store, and how a recrawl is traced again. A store loads the entries, and writes what it is told.
import { type Entries, type Entry, type Onward, Step } from './admission.js';
import { type Earlier, type RevisitVerdict, revisitVerdict } from './revisit.js';
import { FIRST_INTERVAL_MS } from './revisit-intervals.js';
import type { Settlement } from './store.js';

export interface NewResult<E> extends Settlement, Onward<E> {
  /** Until it is due for a revisit. */
  intervalMs: number;
}

export type KeptResult = RevisitVerdict & { stored: 'stands' };

export interface ResultWriter<E> {
  /** Takes the place of an earlier one. */
  saveResult(entry: E, result: NewResult<E>): void;
  removeResult(entry: E): void;
  markLoop(entry: E): void;
}

/** What a store that outlives its run writes besides. */
export interface StateWriter<E> extends ResultWriter<E> {
  dequeue(entry: E): void;
  earlierOf(entry: E): Earlier;
  keepResult(entry: E, verdict: KeptResult): void;
  saveUnread(entry: E, fields: string): void;
  askForRetrace(): void;
}

/** One atomic step, with the tables that it works on. */
export interface Update<E extends Entry, Writer = StateWriter<E>> {
  step: Step<E>;
  entries: Entries<E>;
  results: Writer;
}

type AnyUpdate<E extends Entry> = Update<E, ResultWriter<E>>;

/** A first result spreads at once. */
export function settleFirst<E extends Entry>(update: AnyUpdate<E>, entry: E, settlement: Settlement): void {
  const { step, entries, results } = update;
  const { page, details } = settlement;
  const targets = step.seeLinks(settlement);
  const result = { page, details, targets, redirect: step.seeRedirect(page, entry), intervalMs: FIRST_INTERVAL_MS };
  results.saveResult(entry, result);
  entry.isSettled = true;
  entries.touch(entry);
  if (result.redirect) markLoop(update, entry);
  step.settle(entry, result);
}

/** A later result can also take links away, so it spreads only when the whole crawl is traced again. */
export function settle<E extends Entry>(update: Update<E>, entry: E, settlement: Settlement, now: number): void {
  const { step, entries, results } = update;
  const { page, details } = settlement;
  results.dequeue(entry);
  if (details.unread) results.saveUnread(entry, details.unread);
  if (!step.isRevisit) return settleFirst(update, entry, settlement);
  // Another revisit may have left this URL to be crawled afresh.
  if (!entry.isSettled) return;
  const verdict = revisitVerdict(results.earlierOf(entry), settlement, now, step.comparesContent);
  if (verdict.stored === 'stands') return results.keepResult(entry, verdict);
  results.askForRetrace();
  if (verdict.stored === 'replaced') {
    const targets = step.seeLinks(settlement);
    return results.saveResult(entry, {
      page,
      details,
      targets,
      redirect: step.seeRedirect(page, entry),
      intervalMs: verdict.intervalMs,
    });
  }
  // The page, and the redirects from its new target on, are crawled afresh after the revisits.
  forget(update, entry);
  for (
    let hop = entries.find(page.redirectTo!), next;
    hop?.isSettled && (next = entries.onward(hop).redirect);
    hop = next
  )
    forget(update, hop);
}

/** Forgets a result, and queues its URL again. */
export function requeue<E extends Entry>(update: AnyUpdate<E>, entry: E): void {
  forget(update, entry);
  entry.isIn = false;
  update.step.admit(entry);
}

/** Works out depths and membership afresh from the seeds and listings, over the links as they are now. */
export function retrace<E extends Entry>(update: AnyUpdate<E>, seeds: string[], listed: E[], redirects: E[]): void {
  for (const url of seeds) update.step.seed(url);
  for (const { url } of listed) update.step.list(url);
  for (const entry of redirects) markLoop(update, entry);
}

function forget<E extends Entry>({ entries, results }: AnyUpdate<E>, entry: E): void {
  results.removeResult(entry);
  entry.isSettled = false;
  entries.touch(entry);
}

/** Every member is marked, so that the rows do not depend on which came last. */
function markLoop<E extends Entry>({ step, results }: AnyUpdate<E>, entry: E): void {
  for (const member of step.loopOf(entry)) results.markLoop(member);
}
