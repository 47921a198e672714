// An answer is the page, its absence, or no evidence. Crawls, recrawls, checks, sitemaps, rendering and imports all ask
// here. The answer goes by what every format of a state holds, so it also applies to stored results.
import type { Outcome } from './messages.js';

export type Evidence = 'page' | 'absence' | 'none';

/** How a request ended, as a result keeps it. */
export interface Ending {
  outcome: Outcome;
  status: number | null;
  reason: string | null;
  detail?: string | null;
}

/** How the detail starts for a URL whose robots.txt could not be had. */
export const ROBOTS_UNREAD = 'the file could not be read';
/** The detail of a result that stands only because its last revisit gave no evidence. States hold this very text. */
export const NOT_REVISITED = 'its last revisit got no answer';
/** The detail of a page that was rendered although a request of its scripts failed. */
export const PARTLY_RENDERED = 'a request of its scripts failed';
/** The details of a page that stands in for a redirect to its first link, and of one that waits for its scripts. */
export const REFRESHES = 'it refreshes to another page at once';
export const NEEDS_SCRIPTS = 'it is empty without JavaScript';
/** The details of pages that their rows show. */
export const PAGE_DETAILS = new Set<string | null | undefined>([PARTLY_RENDERED, REFRESHES, NEEDS_SCRIPTS]);

export const GIVEN_UP_REASONS = new Set(['host-failing', 'rate-limited', 'network-down', 'shut-out']);
/** The reasons that are about a host, and not about one of its URLs. */
export const HOST_TROUBLE = new Set([
  ...GIVEN_UP_REASONS,
  'dns',
  'tls',
  'http2-only',
  'connection',
  'proxy',
  'private-address',
  'bot-challenge',
]);

const ABSENT_STATUSES = new Set([404, 410, 451]);
const ABSENT_REASONS = new Set(['not-html', 'trap', 'redirect-loop', 'bad-redirect', 'outside-folder', 'robots']);
const LOST_REASONS = new Set([...GIVEN_UP_REASONS, 'bot-challenge', 'empty-shell']);
const SILENT_REASONS = new Set(['connection', 'timeout', 'dns', 'proxy', 'not-archived']);

function isRobotsUnread({ reason, detail }: Omit<Ending, 'outcome'>): boolean {
  return reason === 'robots' && Boolean(detail?.startsWith(ROBOTS_UNREAD));
}

/**
 * A failure is no evidence unless it is known to be some. A redirect is an absence here: whether it leads to a page that
 * others share, as to a login, shows only when they are compared, in `plausibility.ts`.
 */
export function evidenceOf(ending: Ending): Evidence {
  const { outcome, status, reason, detail } = ending;
  if (outcome === 'redirect') return 'absence';
  if (reason === null) return detail === PARTLY_RENDERED ? 'none' : 'page';
  const isAbsent = reason === 'http-status' ? ABSENT_STATUSES.has(status!) : ABSENT_REASONS.has(reason);
  return isAbsent && !isRobotsUnread(ending) ? 'absence' : 'none';
}

/** The crawl did not see the URL, or not all of it, through no fault of the URL. That makes the crawl incomplete. */
export function isLost(ending: Omit<Ending, 'outcome'>): boolean {
  const { status, reason, detail } = ending;
  if (detail === NOT_REVISITED || detail === PARTLY_RENDERED || isRobotsUnread(ending)) return true;
  return status === 429 || LOST_REASONS.has(reason!);
}

/** The next run asks again. A host that seemed dead may only have been away throughout. */
export function isUnanswered(ending: Omit<Ending, 'outcome'>): boolean {
  return isLost(ending) || SILENT_REASONS.has(ending.reason!);
}

/** Whether it is what every URL gives once a host has shut the crawler out. */
export function isRefusal({ status, reason }: Omit<Ending, 'outcome'>): boolean {
  return reason === 'bot-challenge' || (reason === 'http-status' && status === 403);
}

export function isPermanentRedirect(status: number | null): boolean {
  return status === 301 || status === 308;
}
