import type { Result } from '../http/messages.js';
import { GIVEN_UP_REASONS } from '../store/losses.js';
import { BLOCKED } from './link-targets.js';

/** `incomplete` is the crawl's failure on the site itself. `left out` was not asked for, as the options say. */
export type Verdict = 'good' | 'broken' | 'loop' | 'blocked' | 'unchecked' | 'incomplete' | 'left out';

/** Why a URL gave nothing, for a person. */
const CAUSES: Record<string, string> = {
  robots: 'robots.txt keeps it out',
  trap: 'it looks like a crawler trap',
  'not-html': 'it is not HTML',
  'private-address': 'its address is not public; see --private-addresses',
  'rate-limited': 'its host was given up, because it limited our requests',
  'host-failing': 'its host was given up, because it was away or kept failing',
  'network-down': 'this machine could not reach the network',
  'bot-challenge': 'its host answers only browsers',
  'missing-intermediate': 'its server leaves out a certificate that only browsers can find',
  'outside-folder': 'it is a symbolic link that leads out of the folder',
  'redirect-loop': 'its redirects never end',
  'bad-redirect': 'it redirects to something that is no web address',
  'too-large': 'it is larger than --max-body',
  unreadable: 'it could not be read',
  connection: 'its host took no connection, or broke it off',
  timeout: 'its host did not answer in time',
  dns: 'its host name was not found',
  tls: 'no secure connection could be made',
};

export function causeInWords({ status, reason }: Pick<Result, 'status' | 'reason'>): string {
  return reason === 'http-status' ? `status ${status}` : (CAUSES[reason!] ?? reason!);
}

/** These come and go on other people's hosts. */
const AWAY_REASONS = new Set(['connection', 'timeout', 'proxy']);
const AWAY_STATUSES = new Set([408, 502, 503, 504]);

/** What the result at the end of a URL's redirects says of the links to it. */
export function verdictOn({ outcome, status, reason }: Omit<Result, 'redirectTo'>, isInScope: boolean): Verdict {
  if (reason === null || reason === 'not-html') return 'good';
  if (reason === 'offline') return 'left out';
  if (reason === 'redirect-loop') return 'loop';
  if (reason === 'bot-challenge' || reason === 'missing-intermediate') return 'blocked';
  if (GIVEN_UP_REASONS.has(reason) || reason === 'unreadable' || reason === 'too-large')
    return isInScope ? 'incomplete' : 'unchecked';
  if (outcome === 'skipped') return 'unchecked';
  if (BLOCKED.has(status!)) return isInScope && status === 403 ? 'broken' : 'blocked';
  return !isInScope && (AWAY_REASONS.has(reason) || AWAY_STATUSES.has(status!)) ? 'unchecked' : 'broken';
}
