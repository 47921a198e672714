import { packAnchors } from '../sql/anchors.js';
import { type Earlier, EARLIER_COLUMNS, forgetChain, revisitVerdict } from '../sql/revisit.js';
import { FIRST_INTERVAL_MS } from '../sql/schedule.js';
import { writeMeta } from '../sql/sql.js';
import type { Settlement } from '../store.js';
import type { Work } from './steps.js';
import { bytea, ids } from './values.js';
import type { SharedEntry, WorkingSet } from './working-set.js';

async function load({ step, set }: Work, settlements: readonly Settlement[]): Promise<SharedEntry[]> {
  const redirects = settlements.flatMap(({ page }) => page.redirectTo ?? []);
  const urls = settlements.flatMap(({ page }) => [page.url, ...page.links.map(({ url }) => step.nameOf(url))]);
  await set.load([...urls, ...redirects]);
  await set.loadChains(redirects.map((url) => set.find(url)));
  return settlements.map(({ page }) => set.find(page.url)!);
}

function store({ step, set, now }: Work, entry: SharedEntry, { page, details }: Settlement, intervalMs: number): void {
  const targets = step.seeLinks(page);
  const redirect = step.seeRedirect(page, entry);
  const { id } = entry;
  const { body, contentHash, feeds = [] } = details;
  entry.onward = { redirect, targets };
  set.writes.add('results', {
    id,
    redirect_id: redirect?.id,
    fetched_at: now,
    interval_ms: intervalMs,
    latency_ms: details.latencyMs,
    status: page.status,
    is_in_loop: false,
    outcome: page.outcome,
    reason: page.reason,
    detail: details.detail,
    content_hash: contentHash && bytea(contentHash),
    etag: details.etag,
    last_modified: details.lastModified,
    title: page.title,
    targets: JSON.stringify(targets.map((target) => target.id)),
    anchors: packAnchors(page.links),
  });
  if (body) set.writes.add('bodies', { id, content_type: body.contentType, gzip: bytea(body.gzip) });
  for (const url of feeds) set.writes.add('feeds', { url, found_at: now });
}

export function markLoop({ step, set }: Work, entry: SharedEntry): void {
  for (const { id } of step.loopOf(entry)) set.writes.add('inLoop', id);
}

function forget(set: WorkingSet, entry: SharedEntry): void {
  set.writes.add('forgotten', entry.id);
  entry.isSettled = false;
  set.touch(entry);
}

/** Forgets a result, and queues its URL again. */
export function requeue({ step, set }: Work, entry: SharedEntry): void {
  forget(set, entry);
  set.counts.done--;
  entry.isIn = false;
  step.admit(entry);
}

/** Stores first results, which spread at once. Returns their entries. */
export async function settleNew(work: Work, settlements: readonly Settlement[]): Promise<SharedEntry[]> {
  const { step, set } = work;
  const entries = await load(work, settlements);
  for (const [at, entry] of entries.entries()) {
    const { outcome } = settlements[at]!.page;
    set.dequeue(entry);
    set.count(entry.url, 0, outcome === 'ok' ? entry.id : undefined);
    set.counts.failed += Number(outcome === 'failed');
    set.counts.done++;
    store(work, entry, settlements[at]!, FIRST_INTERVAL_MS);
    entry.isSettled = true;
    set.touch(entry);
    if (entry.onward!.redirect) markLoop(work, entry);
    step.settle(entry, entry.onward!);
  }
  return entries;
}

/** Stores later results. They can also take links away, so the whole crawl is traced again after. */
export async function settleRevisits(work: Work, settlements: readonly Settlement[]): Promise<SharedEntry[]> {
  const { set, query, now } = work;
  const entries = await load(work, settlements);
  const statement = `SELECT id, ${EARLIER_COLUMNS} FROM results WHERE id = ANY ($1)`;
  const rows = await query<[number, ...Earlier]>(statement, ids(entries.map(({ id }) => id)));
  const earlier = new Map(rows.map(([id, ...cells]) => [id, cells]));
  let needsTracing = false;
  for (const [at, entry] of entries.entries()) {
    const settlement = settlements[at]!;
    set.dequeue(entry);
    // Another revisit may have left this URL to be crawled afresh.
    if (!entry.isSettled) continue;
    const verdict = revisitVerdict(earlier.get(entry.id)!, settlement, now);
    needsTracing ||= verdict.stored !== 'stands';
    if (verdict.stored === 'forgotten') {
      forgetChain(set, entry, settlement.page.redirectTo!, (member) => forget(set, member));
    } else if (verdict.stored === 'replaced') {
      set.writes.add('replaced', entry.id);
      store(work, entry, settlement, verdict.intervalMs);
    } else {
      const { intervalMs, failingSince, detail } = verdict;
      set.writes.add('standing', {
        id: entry.id,
        fetched_at: now,
        interval_ms: intervalMs,
        failing_since: failingSince,
        detail,
      });
    }
  }
  if (needsTracing) await writeMeta(query, 'needsTracing', true);
  return entries;
}
