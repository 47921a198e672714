import { withoutEnding } from '../core/facts/content.js';
import { sha256 } from '../core/hashes.js';
import { evidenceOf, NOT_REVISITED, PARTLY_RENDERED } from '../core/http/evidence.js';
import type { Outcome } from '../core/http/messages.js';
import type { Page } from '../core/records.js';
import { nextIntervalMs, PATIENCE_MS } from './revisit-intervals.js';
import type { Settlement } from './store.js';

export const EARLIER_COLUMNS =
  'outcome, status, reason, detail, content_hash, content_digest, title, interval_ms, failing_since, redirect_id, targets';
export type Earlier = [
  outcome: Outcome,
  status: number | null,
  reason: string | null,
  detail: string | null,
  hash: Uint8Array | null,
  digest: string | null,
  title: string,
  intervalMs: number,
  failingSince: number | null,
  redirectId: number | null,
  targets: string,
];

/** What changes in a result that stays. */
export interface KeptResult {
  intervalMs: number;
  failingSince: number | null;
  detail: string | null;
}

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
  return withoutEnding(before.digest) !== withoutEnding(now.digest) || before.title !== now.title;
}

export function isNotModified({ outcome, status }: Page): boolean {
  return outcome === 'ok' && status === 304;
}

/** Whether the stored result says more of its URL than the new answer does. */
function knowsBetter([outcome, status, reason, detail, hash]: Earlier, { page, details }: Settlement): boolean {
  // A page that was never rendered whole is no better than its next such rendering.
  if (details.detail === PARTLY_RENDERED && detail === PARTLY_RENDERED) return false;
  if (outcome !== 'ok' && evidenceOf({ outcome, status, reason, detail }) === 'none') return false;
  // A server whose application has crashed often answers 200 with no body.
  const isEmpty = (it?: Uint8Array | null): boolean => (emptyHash ??= sha256('')).equals(it ?? NOTHING);
  const wasEmptied = outcome === 'ok' && isEmpty(details.contentHash) && !isEmpty(hash);
  return wasEmptied || evidenceOf({ ...page, detail: details.detail }) === 'none';
}

let emptyHash: Buffer | undefined;

/** Null unless the stored result stands: the server confirms it, or has given no evidence for less than `PATIENCE_MS`. */
export function standing(earlier: Earlier, settlement: Settlement, now: number): KeptResult | null {
  const [, , , , , , , intervalMs, failingSince] = earlier;
  if (isNotModified(settlement.page))
    return { intervalMs: nextIntervalMs(intervalMs, false), failingSince: null, detail: null };
  if (!knowsBetter(earlier, settlement) || now - (failingSince ?? now) >= PATIENCE_MS) return null;
  return { intervalMs, failingSince: failingSince ?? now, detail: NOT_REVISITED };
}

/** How a new result compares with the stored one. `isSame` says that storing it would change no row and no link. */
export function comparison(
  earlier: Earlier,
  { page, details }: Settlement,
  onward: { redirectId: number | null; targetIds: number[] },
  comparesContent: boolean,
): { isSame: boolean; intervalMs: number } {
  const [outcome, status, reason, , hash, digest, title, intervalMs, , redirectId, targets] = earlier;
  const before = { hash, digest, title };
  const after = { hash: details.contentHash, digest: details.facts?.contentDigest, title: page.title };
  const endsAlike = outcome === page.outcome && status === page.status && reason === page.reason;
  const leadsAlike = redirectId === onward.redirectId && targets === JSON.stringify(onward.targetIds);
  return {
    isSame: endsAlike && leadsAlike && !differs(before, after, false),
    intervalMs: nextIntervalMs(intervalMs, differs(before, after, comparesContent) || status !== page.status),
  };
}
