import { type Answer, firstHeader } from '../records.js';
import { GIVEN_UP_REASONS } from '../store/losses.js';

const FIRST_BACKOFF_MS = 500;
const MAX_BACKOFF_MS = 30_000;

export function mayPass({ reason, status, fault }: Answer): boolean {
  if (reason !== 'http-status') return fault?.mayPass ?? false;
  return status === 408 || status === 429 || (status! >= 500 && status! < 600);
}

/** Whether a failure is what any URL would give while its host or the network is away. */
export function isSilence(answer: Answer): boolean {
  return answer.reason === 'dns' || (answer.status !== 429 && mayPass(answer));
}

/** The reasons that are about a host, and not about one of its URLs. */
export const HOST_TROUBLE = new Set(['dns', 'tls', 'connection', 'proxy', 'private-address', ...GIVEN_UP_REASONS]);

/** Whether a failure leaves open that the page is still there. */
export function saysNothingOfPage(answer: Answer): boolean {
  const { reason, status } = answer;
  // A refusal may mean only that a cookie or a header is missing this time.
  return reason !== null && (mayPass(answer) || HOST_TROUBLE.has(reason) || status === 401 || status === 403);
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
