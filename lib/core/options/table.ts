import { type Keep, KEPT_FACTS } from '../facts/names.js';
import { type HostingName, HOSTINGS } from '../hosting/list.js';
import { parseHeaderLine } from '../http/header-line.js';
import type { Accept } from '../http/messages.js';
import type { FetchHook } from '../http/response.js';
import type { Link } from '../records.js';
import type { FolderSeed } from '../url/folder.js';
import { ignoredParams } from '../url/ignored-params.js';
import { parseSeed } from '../url/seed.js';
import { parseProxyUrl, PROXY_FORM, parseResolveEntry, parseListenAddress } from './addresses.js';
import { isExtraction, isSelector } from './extraction.js';
import { FINDING_KINDS, parseIgnored } from './finding-kinds.js';
import { flag, group } from './option.js';
import {
  callback,
  duration,
  listFrom,
  listOf,
  numberWhere,
  oneOf,
  oneOrMore,
  path,
  PATTERNS,
  type Rule,
  secret,
  size,
  SWITCH,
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
const MEDIA_TYPES: Rule<Accept> = {
  ...oneOrMore(
    textWhere('type', 'a media type, such as application/pdf or image/*', (type) =>
      /^(?:\*\/\*|\w[\w.+-]*\/(?:\*|\w[\w.+-]*))$/.test(type),
    ),
  ),
  read: (text) => text.split(',').map((type) => type.trim()),
  store: (types) => [...new Set(listOf(types).map((type) => type.toLowerCase()))].sort(),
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
const RENDER_TIME = {
  ...duration((ms) => ms > 0 && ms <= 3_600_000, 'milliseconds, above 0 and up to an hour'),
  expectedText: 'a time above 0 and up to 1h, such as 10s',
};
const SELECTOR = textWhere('selector', 'a CSS selector, such as #app a', (text) => text.trim() !== '');
const PART = textWhere('selector', 'a valid CSS selector, such as .product', isSelector);
const READERS = 'crawl recrawl export index';
const EXTRACTIONS: Rule<string | readonly string[]> = {
  ...oneOrMore(
    textWhere(
      'name=selector[@attribute]',
      'NAME=SELECTOR with a valid CSS selector, such as price=.price or image=img@src',
      isExtraction,
    ),
  ),
  store: listOf,
  restore: (lines) => lines,
};
const CACHE = valueWhere<Cache>('a path', (value) => typeof value === 'function' || path('').accepts(value), {
  placeholder: 'dir',
});
const PAGE_URL = textWhere('url', 'a URL, such as https://example.com/docs/', (text) => !!parseSeed(text));
const IGNORED = textWhere(
  'kind[=regex]',
  `KIND or KIND=REGEX, where KIND is one of ${FINDING_KINDS.join(', ')}`,
  (text) => !!parseIgnored(text),
);
const FOLDERS = valueWhere<readonly FolderSeed[]>('a list', Array.isArray, {
  store: (folders = []) => folders.map(({ path, base }) => `${path} at ${base}`),
  restore: (texts) => texts.map((text) => ({ path: text.replace(/ at \S+$/, ''), base: text.split(' ').at(-1)! })),
});
const LISTEN = valueWhere<number | string>(
  'PORT or HOST:PORT, such as 9464, 0.0.0.0:9464 or [::1]:9464',
  (value) => !!parseListenAddress(value),
  { placeholder: '[host:]port' },
);
const SIGNAL = valueWhere<AbortSignal>('an AbortSignal', (value) => typeof value === 'object');

export const CRAWL_OPTIONS = {
  ...group('What to crawl', CRAWLS, {
    scope: flag(oneOf('domain', 'site', 'prefix', 'all'), 'links to fetch', { default: 'domain', state: 'fixed' }),
    include: flag(PATTERNS, 'follow only URLs in which it is found', { state: 'fixed' }),
    exclude: flag(PATTERNS, 'follow no URL in which it is found; export ranks without them', {
      state: 'fixed',
      commands: `${CRAWLS} export`,
    }),
    ignoreQuery: flag(SWITCH, 'drop the query from every URL', { state: 'fixed' }),
    ignoreParam: flag(PARAMETERS, 'drop that parameter, beside session ids, or none; * is a wildcard', {
      state: 'fixed',
    }),
    order: flag(oneOf('breadth', 'rank'), 'oldest or best-linked pages first', { default: 'breadth', state: 'shared' }),
    sitemaps: flag(SWITCH, 'also take URLs from sitemaps and feeds', { state: 'fixed', commands: WITH_UI }),
    checkLinks: flag(SWITCH, 'also ask for the status of links that are out of scope', {
      state: 'shared',
      commands: 'crawl recrawl ui',
    }),
    linkCache: flag(path('file'), 'keep good answers of outside links there for a week', { commands: 'crawl recrawl' }),
    offline: flag(SWITCH, 'request nothing that is out of scope', {
      state: 'shared',
      holds: true,
      commands: 'crawl recrawl',
    }),
    baseUrl: flag(PAGE_URL, 'where a folder is published (default: http://localhost/)', { commands: 'crawl words' }),
    hosting: flag(oneOf(...(Object.keys(HOSTINGS) as HostingName[])), "read a folder by that host's rules", {
      state: 'fixed',
      commands: 'crawl',
    }),
    obeyNofollow: flag(SWITCH, 'neither follow nor rank nofollow, ugc and sponsored links', {
      state: 'fixed',
      commands: `${CRAWLS} export`,
    }),
    followActions: flag(SWITCH, 'also request links that edit, reply, log out or delete', {
      state: 'shared',
      holds: true,
    }),
    followTraps: flag(SWITCH, 'go on in URLs that bring no new content', { state: 'shared', holds: true }),
    ignoreRobots: flag(SWITCH, 'fetch what robots.txt forbids', { state: 'fixed', commands: WITH_UI }),
  }),
  ...group('Audit', 'crawl recrawl export ui', {
    audit: flag(SWITCH, 'read facts, ask for assets, and write findings.csv and facts.csv', { state: 'fixed' }),
    ignore: flag(oneOrMore(IGNORED), 'drop that kind of finding, or those whose page or target matches', {
      state: 'remembered',
    }),
  }),
  ...group('Limits', CRAWLS, {
    maxPages: flag(wholeNumber(1), 'stop at exactly this many pages', { state: 'shared' }),
    maxPagesPerDomain: flag(wholeNumber(1), 'the same, for each domain', { state: 'shared' }),
    maxDepth: flag(wholeNumber(0), 'most links from a seed; 0 fetches the seeds only', { state: 'shared' }),
    maxTimeMs: flag(duration(), 'stop after this long, such as 30s, 5m or 2h'),
  }),
  ...group('Requests', WITH_UI, {
    concurrency: flag(wholeNumber(1, 10_000), 'requests in flight', { default: 64 }),
    hostConcurrency: flag(wholeNumber(1, 10_000), 'requests in flight to one host', { default: 2, state: 'shared' }),
    serverConcurrency: flag(wholeNumber(1, 10_000), 'requests in flight to one address, whatever its names', {
      default: 8,
      state: 'remembered',
    }),
    delayMs: flag(
      duration((ms) => ms >= 0 && ms < Infinity),
      'pause between requests to one host, which then go one at a time',
      { default: 0, state: 'shared' },
    ),
    retries: flag(wholeNumber(0, 100), 'further attempts after a temporary failure', {
      default: 2,
      state: 'remembered',
    }),
    patienceMs: flag(duration(), 'wait for a host or network that is away', { default: 300_000, state: 'remembered' }),
    timeoutMs: flag(duration(), 'for a whole request', { default: 30_000, state: 'remembered' }),
    maxBodyBytes: flag(size(256), 'largest page, decompressed', { default: 10 * 2 ** 20, state: 'shared' }),
    maxRedirects: flag(wholeNumber(0, 100), 'longest chain of redirects', {
      default: 10,
      state: 'shared',
      holds: true,
    }),
    userAgent: flag(AGENT, 'the User-Agent header (default: crawlrank/VERSION)', { state: 'remembered', holds: true }),
    resolve: flag(oneOrMore(RESOLVE), 'HOST:PORT:ADDRESS, as in curl; HOST may be *', {
      state: 'remembered',
      holds: true,
    }),
    header: flag(secret(oneOrMore(HEADER)), "'Name: value', sent to the seeds' domains only"),
    cookies: flag(secret(path('file')), 'a cookies.txt, as browsers and curl write it'),
    proxy: flag(secret(PROXY), 'an http or https proxy (default: HTTP_PROXY and HTTPS_PROXY)'),
    insecure: flag(SWITCH, 'accept any TLS certificate', { state: 'remembered' }),
    privateAddresses: flag(oneOf('seeds', 'allow', 'deny'), 'private addresses to reach', {
      default: 'seeds',
      state: 'remembered',
      holds: 'deny',
    }),
    threads: flag(wholeNumber(1, 64), 'parser threads (default: by the cores, 1 to 4)', {
      commands: `${WITH_UI} index`,
    }),
  }),
  ...group('Rendering', WITH_UI, {
    render: flag(oneOf('never', 'auto', 'always'), 'read pages after their scripts have run in a browser', {
      default: 'never',
      state: 'fixed',
    }),
    browser: flag(path('path'), 'Chrome, Chromium or Edge (default: the one that is installed)'),
    noSandbox: flag(SWITCH, 'let the browser run without its sandbox'),
    renderWait: flag(SELECTOR, 'wait until the page has such an element', { state: 'remembered' }),
    renderTimeoutMs: flag(RENDER_TIME, 'then a page is read as it stands', { default: 10_000, state: 'remembered' }),
    renderConcurrency: flag(wholeNumber(1, 64), 'tabs (default: by the cores)'),
  }),
  ...group('Content', 'crawl recrawl', {
    extract: flag(EXTRACTIONS, 'write the text, or that attribute, of each match to extracted.csv', { state: 'fixed' }),
    item: flag(PART, 'with --extract: write a row of items.csv for each match', { state: 'fixed' }),
    content: flag(PART, 'where the main content is (default: found on each page)', {
      state: 'remembered',
      holds: true,
      commands: READERS,
    }),
    drop: flag(oneOrMore(PART), 'leave that out of the main content', {
      state: 'remembered',
      holds: true,
      commands: READERS,
    }),
    chunkSize: flag(wholeNumber(20), 'most characters in a chunk', {
      default: 2000,
      state: 'remembered',
      commands: 'crawl recrawl export',
    }),
    focus: flag(
      oneOrMore(PAGE_URL),
      'with --write suggestions: look harder for links to this page, and for no others',
      { commands: 'crawl recrawl export' },
    ),
    /** What a page carries beyond its title and link targets. */
    keep: flag(
      listFrom<Keep>('anchors', ...KEPT_FACTS),
      `more for --ndjson to print: anchors, ${KEPT_FACTS.join(', ')}`,
      {
        commands: 'crawl recrawl export',
      },
    ),
    compare: flag(oneOf('bytes', 'content'), 'what has to differ for a recrawl to call a page changed', {
      default: 'bytes',
      state: 'remembered',
    }),
  }),
  ...group('Keeping', 'crawl recrawl', {
    state: flag(
      secret(path('file|url')),
      'keep the crawl in a file, or share it at postgres://...; the same command resumes it',
      { commands: 'crawl' },
    ),
    leaseMs: flag(LEASE, 'on PostgreSQL, how long a silent worker keeps its hosts', {
      default: 20_000,
      state: 'remembered',
    }),
    keepPages: flag(SWITCH, 'keep compressed pages in the state', { state: 'shared' }),
    accept: flag(MEDIA_TYPES, 'also download files of that media type, such as application/pdf', { state: 'fixed' }),
    save: flag(path('dir'), 'write each page to a file', { commands: CRAWLS }),
    cache: flag(CACHE, 'the same, and read such files in place of fetching', { commands: 'crawl words' }),
    warc: flag(path('file'), 'add requests and answers to a WARC archive', { commands: CRAWLS }),
  }),
  ...group('Monitoring', CRAWLS, {
    metrics: flag(LISTEN, 'serve Prometheus metrics at /metrics (default host: 127.0.0.1)'),
  }),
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

export const MEASURE_NAMES = ['harmonic', 'indegree'] as const;
export type MeasureName = (typeof MEASURE_NAMES)[number];

const TELEPORT = valueWhere<string | readonly string[] | Readonly<Record<string, number>>>(
  'a path, a list of names, or names with weights of 0 or more',
  (value) =>
    typeof value === 'string'
      ? path('').accepts(value)
      : Array.isArray(value)
        ? value.every((name) => typeof name === 'string')
        : Object.getPrototypeOf(value ?? 0) === Object.prototype &&
          Object.values(value as Record<string, number>).every((it) => Number.isFinite(it) && it >= 0),
  { placeholder: 'file' },
);

/** The crawl has to read more of each page for these. */
export const LINK_OPTIONS = group('Ranking', 'crawl recrawl export why', {
  links: flag(oneOf('all', 'content'), 'links that carry rank', { default: 'all', state: 'remembered' }),
  mergeDuplicates: flag(SWITCH, 'rank pages with the same bytes or canonical URL as one', { state: 'remembered' }),
});

export const RANK_OPTIONS = group('Ranking', 'crawl recrawl export rank why', {
  ...LINK_OPTIONS,
  teleport: flag(TELEPORT, 'the nodes that take the random jumps, each with an optional weight; or none', {
    state: 'remembered',
  }),
  addLinks: flag(path('file'), 'rank as if these source,target links were there', { commands: 'export why' }),
  weighted: flag(SWITCH, 'weigh an edge by its third column, or a domain link by the pages that have it', {
    state: 'remembered',
  }),
  reverse: flag(SWITCH, 'turn every edge round', { state: 'remembered' }),
  measure: flag(listFrom(...MEASURE_NAMES, 'none'), `more columns: ${MEASURE_NAMES.join(', ')}`, {
    state: 'remembered',
  }),
  precision: flag(wholeNumber(1, 17), 'significant digits of the scores', { state: 'remembered' }),
  memoryBytes: flag(size(2 ** 24), "what ranking may use; edges beyond it go to disk (default: half the machine's)"),
  damping: flag(
    numberWhere('a number from 0 to 1', (value) => value >= 0 && value <= 1),
    'chance of following a link',
    { default: 0.85, state: 'remembered' },
  ),
  iterations: flag(wholeNumber(1, 1_000_000), 'rounds (default: 30, or 1000 with a tolerance)', {
    state: 'remembered',
  }),
  tolerance: flag(
    numberWhere('a number above 0, such as 1e-9', (value) => value > 0 && value < Infinity),
    'stop once a round changes the scores by less than this in all',
    { state: 'remembered' },
  ),
});

export const GROUP_OPTIONS = group('Ranking', 'crawl recrawl export', {
  groupBy: flag(oneOf('domain', 'site'), 'what to rank', { default: 'domain', state: 'remembered' }),
});

export const ACCEPT_LOSSES = flag(SWITCH, 'go ahead although over a fifth of the pages would be lost');

export const RECRAWL_OPTIONS = group('Recrawl', 'recrawl', {
  all: flag(SWITCH, 'revisit every URL, due or not'),
  acceptLosses: ACCEPT_LOSSES,
});

/** These follow from the seeds. */
const DERIVED_OPTIONS = { folders: { rule: FOLDERS, state: 'fixed' } } as const;

export const OPTIONS = { ...CRAWL_OPTIONS, ...RANK_OPTIONS, ...GROUP_OPTIONS, ...DERIVED_OPTIONS };
