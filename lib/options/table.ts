import { FACT_NAMES, type Keep } from '../facts/list.js';
import { parseHeaderLine } from '../http/header-line.js';
import { PROXY_FORM, parseProxyUrl } from '../http/proxy-url.js';
import { parseResolveEntry } from '../http/resolve-entry.js';
import type { FetchHook } from '../http/response.js';
import type { Link } from '../records.js';
import { ignoredParams } from '../url/ignored-params.js';
import { group } from './option.js';
import {
  callback,
  duration,
  listFrom,
  listOf,
  numberWhere,
  oneOf,
  oneOrMore,
  PATTERNS,
  path,
  type Rule,
  SWITCH,
  secret,
  size,
  textWhere,
  valueWhere,
  wholeNumber,
} from './rules.js';

type CachedContent = string | Uint8Array | null | undefined;
type Cache = string | ((url: string) => CachedContent | Promise<CachedContent>);

const CRAWLS = 'crawl recrawl words';
const WITH_UI = `${CRAWLS} ui`;

const PARAMETERS: Rule<string | readonly string[]> = {
  ...oneOrMore(
    textWhere('name', 'the name of one parameter, such as utm_*', (name) => /^\s*[^\s=&;?,#]+\s*$/.test(name)),
  ),
  // The session ids are spelt out, so that a later version's list does not change a crawl midway.
  store: (names) => ignoredParams(listOf(names)),
  restore: (names) => ['none', ...names],
};
const AGENT = textWhere('text', 'printable ASCII text, such as mybot/1.0', (text) => /^[!-~][ -~]*$/.test(text));
const RESOLVE = textWhere(
  'entry',
  'HOST:PORT:ADDRESS, such as example.com:443:127.0.0.1',
  (text) => !!parseResolveEntry(text),
);
const HEADER = textWhere(
  'line',
  "'Name: value' in ASCII, for a header that does not steer the connection",
  (text) => !!parseHeaderLine(text),
);
const PROXY = textWhere('url', PROXY_FORM, (text) => text === '' || !!parseProxyUrl(text));
const LEASE = {
  ...duration((ms) => ms >= 1000 && ms <= 3_600_000, 'milliseconds, from 1,000 to an hour'),
  expectedText: 'a time from 1s to 1h, such as 20s',
};
const CACHE = valueWhere<Cache>('a path', (value) => typeof value === 'function' || path('').accepts(value), {
  placeholder: 'dir',
});
const SIGNAL = valueWhere<AbortSignal>('an AbortSignal', (value) => typeof value === 'object');

export const CRAWL_OPTIONS = {
  ...group('What to crawl', CRAWLS, {
    scope: {
      rule: oneOf('domain', 'site', 'prefix', 'all'),
      default: 'domain',
      state: 'fixed',
      help: 'links to fetch: domain, site, prefix or all',
    },
    include: { rule: PATTERNS, state: 'fixed', help: 'follow only URLs in which it is found; repeatable' },
    exclude: { rule: PATTERNS, state: 'fixed', help: 'follow no URL in which it is found; repeatable' },
    ignoreQuery: { rule: SWITCH, state: 'fixed', help: 'drop the query from every URL' },
    ignoreParam: {
      rule: PARAMETERS,
      state: 'fixed',
      help: 'drop that parameter, beside session ids, or none; * is a wildcard; repeatable',
    },
    order: {
      rule: oneOf('breadth', 'rank'),
      default: 'breadth',
      state: 'shared',
      help: 'breadth, or rank for the best-linked pages first',
    },
    sitemaps: { rule: SWITCH, state: 'fixed', commands: WITH_UI, help: 'also take URLs from sitemaps and feeds' },
    checkLinks: {
      rule: SWITCH,
      state: 'shared',
      commands: 'crawl recrawl ui',
      help: 'also ask for the status of links that are out of scope',
    },
    obeyNofollow: { rule: SWITCH, state: 'fixed', help: 'neither follow nor rank nofollow, ugc and sponsored links' },
    ignoreRobots: { rule: SWITCH, state: 'fixed', commands: WITH_UI, help: 'fetch what robots.txt forbids' },
  }),
  ...group('Limits', CRAWLS, {
    maxPages: { rule: wholeNumber(1), state: 'shared', help: 'stop at exactly this many pages' },
    maxPagesPerDomain: { rule: wholeNumber(1), state: 'shared', help: 'the same, for each domain' },
    maxDepth: { rule: wholeNumber(0), state: 'shared', help: 'most links from a seed; 0 fetches the seeds only' },
    maxTimeMs: { rule: duration(), help: 'stop after this long, such as 30s, 5m or 2h' },
  }),
  ...group('Requests', WITH_UI, {
    concurrency: { rule: wholeNumber(1, 10_000), default: 64, help: 'requests in flight' },
    hostConcurrency: {
      rule: wholeNumber(1, 10_000),
      default: 2,
      state: 'shared',
      help: 'requests in flight to one host',
    },
    delayMs: {
      rule: duration((ms) => ms >= 0 && ms < Infinity),
      default: 0,
      state: 'shared',
      help: 'pause between requests to one host, which then go one at a time',
    },
    retries: {
      rule: wholeNumber(0, 100),
      default: 2,
      state: 'remembered',
      help: 'further attempts after a temporary failure',
    },
    patienceMs: {
      rule: duration(),
      default: 300_000,
      state: 'remembered',
      help: 'wait for a host or network that is away',
    },
    timeoutMs: { rule: duration(), default: 30_000, state: 'remembered', help: 'for a whole request' },
    maxBodyBytes: { rule: size(256), default: 10 * 2 ** 20, state: 'shared', help: 'largest page, decompressed' },
    maxRedirects: { rule: wholeNumber(0, 100), default: 10, state: 'shared', help: 'longest chain of redirects' },
    userAgent: { rule: AGENT, state: 'remembered', help: 'the User-Agent header (default: crawlrank/VERSION)' },
    resolve: {
      rule: oneOrMore(RESOLVE),
      state: 'remembered',
      help: 'HOST:PORT:ADDRESS, as in curl; HOST may be *; repeatable',
    },
    header: { rule: secret(oneOrMore(HEADER)), help: "'Name: value', sent to the seeds' domains only; repeatable" },
    proxy: { rule: secret(PROXY), help: 'an http or https proxy (default: HTTP_PROXY and HTTPS_PROXY)' },
    insecure: { rule: SWITCH, state: 'remembered', help: 'accept any TLS certificate' },
    privateAddresses: {
      rule: oneOf('seeds', 'allow', 'deny'),
      default: 'seeds',
      state: 'remembered',
      help: 'which addresses that are not public to reach: seeds, allow or deny',
    },
    threads: {
      rule: wholeNumber(1, 64),
      commands: `${WITH_UI} index`,
      help: 'parser threads (default: one less than the cores, 1 to 4)',
    },
  }),
  ...group('Keeping', 'crawl recrawl', {
    state: {
      rule: secret(path('file|url')),
      commands: 'crawl',
      help: 'keep the crawl in a file, or share it at postgres://...; the same command resumes it',
    },
    leaseMs: {
      rule: LEASE,
      default: 20_000,
      state: 'remembered',
      help: 'on PostgreSQL, how long a silent worker keeps its hosts',
    },
    keepPages: { rule: SWITCH, state: 'shared', help: 'keep compressed pages in the state' },
    save: { rule: path('dir'), commands: CRAWLS, help: 'write each page to a file' },
    cache: { rule: CACHE, commands: 'crawl words', help: 'the same, and read such files in place of fetching' },
    warc: { rule: path('file'), commands: CRAWLS, help: 'add requests and answers to a WARC archive' },
  }),
  /** What a page carries beyond its title and link targets. */
  keep: { rule: listFrom<Keep>('anchors', ...FACT_NAMES) },
  /** Asked once about each new URL that passes the patterns. A URL that it refuses stays refused. */
  follow: { rule: callback<(link: Link) => boolean>() },
  /** Asked once about each new URL that may be fetched. The highest goes first. It takes the place of `order`. */
  priority: { rule: callback<(link: Link) => number>() },
  /** Wraps every request, to sign, mock or reroute it. */
  fetch: { rule: callback<FetchHook>() },
  /** Destroys the stages with an `AbortError`. */
  signal: { rule: SIGNAL },
  /** Ends the crawl as Ctrl-C does: requests in flight are dropped, and the stream ends normally. */
  stopSignal: { rule: SIGNAL },
  onWarning: { rule: callback<(message: string) => void>() },
};

export const RANK_OPTIONS = group('Ranking', 'crawl recrawl export rank why', {
  damping: {
    rule: numberWhere('a number from 0 to 1', (value) => value >= 0 && value <= 1),
    default: 0.85,
    state: 'remembered',
    help: 'chance of following a link',
  },
  iterations: {
    rule: wholeNumber(1, 1_000_000),
    state: 'remembered',
    help: 'rounds (default: 30, or 1000 with a tolerance)',
  },
  tolerance: {
    rule: numberWhere('a number above 0, such as 1e-9', (value) => value > 0 && value < Infinity),
    state: 'remembered',
    help: 'stop once a round changes the scores by less than this in all',
  },
});

export const GROUP_OPTIONS = group('Ranking', 'crawl recrawl export', {
  groupBy: { rule: oneOf('domain', 'site'), default: 'domain', state: 'remembered', help: 'rank by domain or site' },
});

export const OPTIONS = { ...CRAWL_OPTIONS, ...RANK_OPTIONS, ...GROUP_OPTIONS };
