const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
export const FIRST_INTERVAL_MS = DAY_MS;
/** A page that keeps failing in ways that may pass is taken for gone after this long. */
export const PATIENCE_MS = 7 * DAY_MS;
/** How soon such a page is tried again. */
export const RETRY_INTERVAL_MS = HOUR_MS;

export function nextIntervalMs(intervalMs: number, hasChanged: boolean): number {
  return Math.round(Math.min(Math.max(intervalMs * (hasChanged ? 0.5 : 1.5), HOUR_MS), 30 * DAY_MS));
}

/** The share of its interval that a page waits, given its score as a multiple of the average. */
export function rankShare(relativeScore: number): number {
  return Math.min(Math.max(1 / Math.sqrt(relativeScore), 0.25), 1);
}
