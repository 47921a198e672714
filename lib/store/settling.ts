// What an answer does to a store, and how a recrawl is traced again. A store loads the entries, and writes what it is told.
import type { Entries, Entry, Onward, Step } from './admission.js';
import { comparison, type Earlier, type KeptResult, standing } from './revisit.js';
import { FIRST_INTERVAL_MS } from './revisit-intervals.js';
import { ENDLESS_FAMILY, type Settlement } from './store.js';

export interface NewResult<E> extends Settlement, Onward<E> {
  /** Until it is due for a revisit. */
  intervalMs: number;
}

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
  keepResult(entry: E, kept: KeptResult): void;
  /** Puts a result beside the stored one, until its round is judged. */
  stageResult(entry: E, result: NewResult<E>): void;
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
  const result = {
    page,
    details,
    targets,
    redirect: step.seeRedirect(settlement, entry),
    intervalMs: FIRST_INTERVAL_MS,
  };
  results.saveResult(entry, result);
  const isTrap = page.reason === 'trap' && details.detail?.startsWith(ENDLESS_FAMILY);
  if (isTrap && entry.suspicion === null) step.noteWronged(entry);
  entry.suspicion = isTrap ? 'trap' : page.reason === 'action' ? 'action' : null;
  entry.isSettled = entry.isIn = true;
  entries.touch(entry);
  if (result.redirect) markLoop(update, entry);
  step.settle(entry, result);
}

/** A later result that differs replaces nothing here. It is staged, since only the whole round shows whether to believe it. */
export function settle<E extends Entry & { id: number }>(
  update: Update<E>,
  entry: E,
  settlement: Settlement,
  now: number,
): void {
  const { step, results } = update;
  const { page, details } = settlement;
  const isQueued = step.isRevisit || page.reason !== 'action';
  // Another worker may have given the action its row, or found an ordinary link to it.
  if (!isQueued && (entry.isSettled || entry.suspicion !== 'action')) return;
  if (isQueued || entry.isIn) results.dequeue(entry);
  if (details.unread) results.saveUnread(entry, details.unread);
  if (!step.isRevisit) return settleFirst(update, entry, settlement);
  // A resume has forgotten the result since the revisit was queued.
  if (!entry.isSettled) return;
  const earlier = results.earlierOf(entry);
  const kept = standing(earlier, settlement, now);
  if (kept) return results.keepResult(entry, kept);

  const targets = step.seeLinks(settlement);
  const redirect = step.seeRedirect(settlement, entry);
  const onward = { redirectId: redirect?.id ?? null, targetIds: targets.map(({ id }) => id) };
  const { isSame, intervalMs } = comparison(earlier, settlement, onward, step.comparesContent);
  const result = { page, details, targets, redirect, intervalMs };
  // The same page may bring what the state lacks, such as its body or new validators.
  if (isSame && page.outcome === 'ok') return results.saveResult(entry, result);
  if (isSame) return results.keepResult(entry, { intervalMs, failingSince: null, detail: details.detail ?? null });
  results.stageResult(entry, result);
  // It was requested after all, so its result must not be taken for a refusal.
  entry.suspicion = null;
  update.entries.touch(entry);
  step.reachFrom(entry, redirect ? [redirect] : targets);
  results.askForRetrace();
}

/** Forgets a result, and queues its URL again. */
export function requeue<E extends Entry>(update: AnyUpdate<E>, entry: E): void {
  update.results.removeResult(entry);
  entry.isSettled = entry.isIn = false;
  entry.suspicion = null;
  update.step.admit(entry);
}

/** Works out depths and membership afresh from the seeds and listings, over the links as they are now. */
export function retrace<E extends Entry>(update: AnyUpdate<E>, seeds: string[], listed: E[], redirects: E[]): void {
  for (const url of seeds) update.step.seed(url);
  for (const { url } of listed) update.step.list(url);
  for (const entry of redirects) markLoop(update, entry);
}

/** Every member is marked, so that the rows do not depend on which came last. */
function markLoop<E extends Entry>({ step, results }: AnyUpdate<E>, entry: E): void {
  for (const member of step.loopOf(entry)) results.markLoop(member);
}
