import { type Ending, GIVEN_UP_REASONS } from '../../core/http/evidence.js';
import type { Result } from '../../core/http/messages.js';
import { codeOf, wordsFor } from '../../core/http/reasons.js';
import { targetOf } from '../../core/url/names.js';
import type { Row } from '../../store/store.js';

/** `incomplete` is the crawl's failure on the site itself. `left out` was not asked for, as the options say. */
export type Verdict = 'good' | 'broken' | 'loop' | 'blocked' | 'unchecked' | 'incomplete' | 'left out';

export function causeInWords(ending: Omit<Ending, 'outcome'>): string {
  return ending.reason === 'http-status' ? `status ${ending.status}` : wordsFor(codeOf(ending))[0];
}

const UNREAD_REASONS = new Set(['unreadable', 'too-large', 'empty-shell']);
/** These come and go on other people's hosts. */
const AWAY_REASONS = new Set(['connection', 'timeout', 'proxy']);
/** From 520 on, Cloudflare says that the server behind it is away. */
const AWAY_STATUSES = new Set([408, 502, 503, 504, 520, 521, 522, 523, 524, 530]);
/** Paywalls and captchas answer with these, too. */
const TURNED_AWAY = new Set([402, 405, 406, 407, 412, 417, 418, 423, 428, 498]);

/** What the result at the end of a URL's redirects says of the links to it. */
export function verdictOn({ outcome, status, reason }: Omit<Result, 'redirectTo'>, isInScope: boolean): Verdict {
  if (reason === null || reason === 'not-html') return 'good';
  if (reason === 'offline' || reason === 'action' || reason === 'hosted') return 'left out';
  if (reason === 'redirect-loop') return 'loop';
  if (reason === 'bot-challenge' || reason === 'shut-out') return isInScope ? 'incomplete' : 'blocked';
  if (reason === 'missing-intermediate' || reason === 'http2-only') return 'blocked';
  if (GIVEN_UP_REASONS.has(reason) || UNREAD_REASONS.has(reason)) return isInScope ? 'incomplete' : 'unchecked';
  if (outcome === 'skipped') return 'unchecked';
  if (BLOCKED.has(status!)) return isInScope && status === 403 ? 'broken' : 'blocked';
  if (!isInScope && TURNED_AWAY.has(status!)) return 'blocked';
  return !isInScope && (AWAY_REASONS.has(reason) || AWAY_STATUSES.has(status!)) ? 'unchecked' : 'broken';
}

/** These say that we are not let in, and nothing of the link. */
export const BLOCKED = new Set([401, 403, 429, 999]);
/** Cloudflare puts this in the place of a mail address, and its script puts the address back. */
export const MAIL_STAND_IN = '/cdn-cgi/l/email-protection';

/** For `broken_links.csv` and `--fail-on-broken`, which know no scope: every failure counts, unless it is a refusal or our own. */
export function isBroken({ url, outcome, status, reason }: Row): boolean {
  return outcome === 'failed' && reason !== 'unreadable' && !BLOCKED.has(status!) && targetOf(url) !== MAIL_STAND_IN;
}
