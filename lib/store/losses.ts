// Which results say nothing about their URLs. It is told from what every format holds, so old states gain by it too.
import type { Answer } from '../http/messages.js';
import { isRetryable } from '../http/retry.js';

export interface Ending {
  status: number | null;
  reason: string | null;
  detail?: string | null;
}

/** How the detail starts for a URL whose robots.txt could not be had. */
export const ROBOTS_UNREAD = 'the file could not be read';
/** The detail of a result that stands only because its last revisit got no answer. */
export const NOT_REVISITED = 'its last revisit got no answer';

export const GIVEN_UP_REASONS = new Set(['host-failing', 'rate-limited', 'network-down']);
const SILENT_REASONS = new Set(['connection', 'timeout', 'dns', 'proxy', 'not-archived']);

/** The URL was not asked for, or was put off, through no fault of its own. The crawl is incomplete by it. */
export function isLost({ status, reason, detail }: Ending): boolean {
  if (detail === NOT_REVISITED || (reason === 'robots' && detail?.startsWith(ROBOTS_UNREAD))) return true;
  return status === 429 || GIVEN_UP_REASONS.has(reason!);
}

/** The next run asks again. A host that seemed dead may only have been away throughout. */
export function isUnanswered(ending: Ending): boolean {
  return isLost(ending) || SILENT_REASONS.has(ending.reason!);
}

/** The reasons that are about a host, and not about one of its URLs. */
export const HOST_TROUBLE = new Set(['dns', 'tls', 'connection', 'proxy', 'private-address', ...GIVEN_UP_REASONS]);

/** Whether a failure leaves open that the page is still there. */
export function saysNothingOfPage(answer: Answer): boolean {
  const { reason, status } = answer;
  // A refusal may mean only that a cookie or a header is missing this time.
  return reason !== null && (isRetryable(answer) || HOST_TROUBLE.has(reason) || status === 401 || status === 403);
}
