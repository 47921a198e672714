import { type Answer, firstHeader } from './messages.js';

const FIRST_BACKOFF_MS = 500;
const MAX_BACKOFF_MS = 30_000;

export function isRetryable({ reason, status, fault }: Answer): boolean {
  if (reason !== 'http-status') return fault?.isRetryable ?? false;
  return status === 408 || status === 429 || (status! >= 500 && status! < 600);
}

/** Whether a failure is what any URL would give while its host or the network is away. */
export function isSilence(answer: Answer): boolean {
  return answer.reason === 'dns' || (answer.status !== 429 && isRetryable(answer));
}

/** Doubles with each retry. The jitter keeps URLs that failed together from coming back together. */
export function backoffMs(retries: number): number {
  return Math.min(FIRST_BACKOFF_MS * 2 ** retries, MAX_BACKOFF_MS) * (0.5 + Math.random());
}

/** `Date.parse` alone would read junk such as `-1` or `soon 5` as a date. */
function httpDate(text = ''): number {
  if (!/^[a-z]{3,9},? .*\b\d\d:\d\d:\d\d\b/i.test(text)) return NaN;
  return Date.parse(/ (?:GMT|UTC|[+-]\d{4})$/i.test(text) ? text : `${text} GMT`);
}

/** How long `Retry-After` asks us to wait; 0 when it is absent or junk. */
export function retryAfterMs({ headers }: Answer): number {
  const value = firstHeader(headers, 'retry-after')?.trim();
  if (value === undefined) return 0;
  if (/^\d+(?:\.\d+)?$/.test(value)) return Number(value) * 1000;
  // The server's own clock is the one that its date goes by.
  const now = httpDate(firstHeader(headers, 'date')) || Date.now();
  return Math.max(httpDate(value) - now, 0) || 0;
}
