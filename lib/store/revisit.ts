import type { Outcome } from '../http/messages.js';
import type { Page } from '../records.js';
import { isUnanswered, NOT_REVISITED } from './losses.js';
import { nextIntervalMs, PATIENCE_MS } from './revisit-intervals.js';
import type { Settlement } from './store.js';

export const EARLIER_COLUMNS = 'outcome, status, content_hash, interval_ms, failing_since, content_digest, title';
export type Earlier = [
  outcome: Outcome,
  status: number | null,
  hash: Uint8Array | null,
  intervalMs: number,
  failingSince: number | null,
  digest: string | null,
  title: string,
];

export type RevisitVerdict =
  /** A page that now redirects for the time being may only want a cookie, which a revisit of one URL cannot get. */
  | { stored: 'forgotten' }
  | { stored: 'replaced'; intervalMs: number }
  | { stored: 'stands'; intervalMs: number; failingSince: number | null; detail: string | null };

const GATEWAY_STATUSES = new Set([502, 503, 504]);
const NOTHING = new Uint8Array();

/** What two fetches of a page are compared by. */
export interface Version {
  hash?: Uint8Array | null;
  digest?: string | null;
  title: string | null;
}

/** Where either has no digest, the bytes decide. */
export function differs(before: Version, now: Version, comparesContent: boolean): boolean {
  if (Buffer.compare(before.hash ?? NOTHING, now.hash ?? NOTHING) === 0) return false;
  if (!comparesContent || !before.digest || !now.digest) return true;
  return before.digest !== now.digest || before.title !== now.title;
}

export function isNotModified({ outcome, status }: Page): boolean {
  return outcome === 'ok' && status === 304;
}

/** What a new answer does to the stored result. */
export function revisitVerdict(
  earlier: Earlier,
  { page, details }: Settlement,
  now: number,
  comparesContent: boolean,
): RevisitVerdict {
  const [outcome, status, hash, intervalMs, failingSince, digest, title] = earlier;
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
  const version = { hash: details.contentHash, digest: details.facts?.contentDigest, title: page.title };
  const hasChanged = differs({ hash, digest, title }, version, comparesContent) || status !== page.status;
  return { stored: 'replaced', intervalMs: nextIntervalMs(intervalMs, hasChanged) };
}
