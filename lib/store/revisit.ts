import type { Outcome } from '../http/messages.js';
import type { Page } from '../records.js';
import { isUnanswered, NOT_REVISITED } from './losses.js';
import { nextIntervalMs, PATIENCE_MS } from './revisit-intervals.js';
import type { Settlement } from './store.js';

export const EARLIER_COLUMNS = 'outcome, status, content_hash, interval_ms, failing_since';
export type Earlier = [
  outcome: Outcome,
  status: number | null,
  hash: Uint8Array | null,
  intervalMs: number,
  failingSince: number | null,
];

export type RevisitVerdict =
  /** A page that now redirects for the time being may only want a cookie, which a revisit of one URL cannot get. */
  | { stored: 'forgotten' }
  | { stored: 'replaced'; intervalMs: number }
  | { stored: 'stands'; intervalMs: number; failingSince: number | null; detail: string | null };

const GATEWAY_STATUSES = new Set([502, 503, 504]);
const NOTHING = new Uint8Array();

export function isNotModified({ outcome, status }: Page): boolean {
  return outcome === 'ok' && status === 304;
}

/** What a new answer does to the stored result. */
export function revisitVerdict(earlier: Earlier, { page, details }: Settlement, now: number): RevisitVerdict {
  const [outcome, status, hash, intervalMs, failingSince] = earlier;
  if (outcome === 'ok' && page.redirectTo !== null && page.status !== 301 && page.status !== 308)
    return { stored: 'forgotten' };
  if (isNotModified(page))
    return { stored: 'stands', intervalMs: nextIntervalMs(intervalMs, false), failingSince: null, detail: null };
  const wasGood = outcome === 'ok' || outcome === 'redirect' || outcome === 'file';
  if (wasGood && details.isRetryable && now - (failingSince ?? now) < PATIENCE_MS) {
    const isAway = GATEWAY_STATUSES.has(page.status!) || isUnanswered({ ...page, detail: details.detail });
    const detail = isAway ? NOT_REVISITED : null;
    return { stored: 'stands', intervalMs, failingSince: failingSince ?? now, detail };
  }
  const hasChanged = Buffer.compare(hash ?? NOTHING, details.contentHash ?? NOTHING) !== 0 || status !== page.status;
  return { stored: 'replaced', intervalMs: nextIntervalMs(intervalMs, hasChanged) };
}
