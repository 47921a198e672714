import { type Ending, GIVEN_UP_REASONS } from '../../core/http/evidence.js';
import { codeOf, wordsFor } from '../../core/http/reasons.js';
import { targetOf } from '../../core/url/names.js';

/** `incomplete` is the crawl's failure on the site itself. `left out` was not asked for, as the options say. */
export type Verdict = 'good' | 'broken' | 'loop' | 'blocked' | 'unchecked' | 'incomplete' | 'left out';

/** Whose standard a URL is held to. `broken_links.csv` and `--fail-on-broken` know no scope, and use `plain`. */
export type Standard = 'inScope' | 'outside' | 'plain';

/** The one definition of a broken link: for each way in which a request can end, the verdict by each standard. */
const VERDICTS = {
  answered: { inScope: 'good', outside: 'good', plain: 'good' },
  notAsked: { inScope: 'left out', outside: 'left out', plain: 'left out' },
  skipped: { inScope: 'unchecked', outside: 'unchecked', plain: 'unchecked' },
  walledOff: { inScope: 'incomplete', outside: 'blocked', plain: 'blocked' },
  notRead: { inScope: 'incomplete', outside: 'unchecked', plain: 'unchecked' },
  notFinished: { inScope: 'incomplete', outside: 'unchecked', plain: 'broken' },
  needsHttp2: { inScope: 'blocked', outside: 'blocked', plain: 'broken' },
  notLetIn: { inScope: 'blocked', outside: 'blocked', plain: 'blocked' },
  forbidden: { inScope: 'broken', outside: 'blocked', plain: 'blocked' },
  turnedAway: { inScope: 'broken', outside: 'blocked', plain: 'broken' },
  away: { inScope: 'broken', outside: 'unchecked', plain: 'broken' },
  endless: { inScope: 'loop', outside: 'loop', plain: 'broken' },
  failed: { inScope: 'broken', outside: 'broken', plain: 'broken' },
} satisfies Record<string, Record<Standard, Verdict>>;

/** These say that we are not let in, and nothing of the link. */
const NOT_LET_IN = new Set([401, 429, 999]);
/** Paywalls and captchas answer with these, too. */
const TURNED_AWAY = new Set([402, 405, 406, 407, 412, 417, 418, 423, 428, 498]);
/** These come and go on other people's hosts. */
const AWAY_REASONS = new Set(['connection', 'timeout', 'proxy']);
/** From 520 on, Cloudflare says that the server behind it is away. */
const AWAY_STATUSES = new Set([408, 502, 503, 504, 520, 521, 522, 523, 524, 530]);

function kindOf({ outcome, status, reason }: Ending): keyof typeof VERDICTS {
  if (reason === null || reason === 'not-html') return 'answered';
  if (reason === 'offline' || reason === 'action' || reason === 'hosted') return 'notAsked';
  if (reason === 'redirect-loop') return 'endless';
  if (reason === 'bot-challenge' || reason === 'shut-out') return 'walledOff';
  if (reason === 'missing-intermediate') return 'notLetIn';
  if (reason === 'http2-only') return 'needsHttp2';
  if (reason === 'unreadable' || GIVEN_UP_REASONS.has(reason)) return 'notRead';
  if (reason === 'too-large' || reason === 'empty-shell') return outcome === 'failed' ? 'notFinished' : 'notRead';
  if (outcome === 'skipped') return 'skipped';
  if (status === 403) return 'forbidden';
  if (NOT_LET_IN.has(status!)) return 'notLetIn';
  if (TURNED_AWAY.has(status!)) return 'turnedAway';
  return AWAY_REASONS.has(reason) || AWAY_STATUSES.has(status!) ? 'away' : 'failed';
}

const MAIL_STAND_IN = '/cdn-cgi/l/email-protection';

/** Cloudflare puts this URL in the place of a mail address, and its script puts the address back. */
export function isMailStandIn(url: string): boolean {
  return url.endsWith(MAIL_STAND_IN) && targetOf(url) === MAIL_STAND_IN;
}

/** What the result at the end of a URL's redirects says of the links to it. */
export function verdictOn(result: Ending & { url: string }, standard: Standard): Verdict {
  return VERDICTS[isMailStandIn(result.url) ? 'notAsked' : kindOf(result)][standard];
}

export function causeInWords(ending: Omit<Ending, 'outcome'>): string {
  return ending.reason === 'http-status' ? `status ${ending.status}` : wordsFor(codeOf(ending))[0];
}
