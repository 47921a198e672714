import { DEFAULTS, flagName } from '../options/options.js';
import {
  type AnyOptions,
  badValue,
  OPTION_RULES,
  oneOf,
  oneOrMore,
  PATH,
  type Rule,
  TRUE_OR_FALSE,
  wholeNumber,
} from '../options/rules.js';
import { parseDuration, parseNumber, parseSize } from '../options/units.js';
import { EXTRA_OUTPUTS, type ExtraOutput } from '../output/output-files.js';
import { quoted } from '../printable.js';

/** The library's options, and those that only the command line has. */
export interface Settings extends AnyOptions {
  seeds?: string;
  out?: string;
  write?: ExtraOutput[];
  ndjson?: boolean;
  config?: string;
  quiet?: boolean;
  verbose?: boolean;
  index?: boolean;
  failOnBroken?: boolean;
  port?: number;
  limit?: number;
  json?: boolean;
  all?: boolean;
  watch?: boolean;
}

/** How a flag's text becomes a value. */
interface Syntax {
  placeholder?: string;
  read?(text: string): unknown;
  /** Replaces the rule's wording, where the flag is written otherwise than the library's option. */
  expected?: string;
  isRepeatable?: boolean;
}

export interface Flag extends Syntax {
  name: string;
  setting: keyof Settings;
  help: string;
}

const RULES: Partial<Record<keyof Settings, Rule>> = {
  ...OPTION_RULES,
  seeds: PATH,
  out: PATH,
  config: PATH,
  write: oneOrMore(oneOf(...Object.keys(EXTRA_OUTPUTS))),
  ndjson: TRUE_OR_FALSE,
  quiet: TRUE_OR_FALSE,
  verbose: TRUE_OR_FALSE,
  index: TRUE_OR_FALSE,
  failOnBroken: TRUE_OR_FALSE,
  port: wholeNumber(0, 65_535),
  limit: wholeNumber(1),
  json: TRUE_OR_FALSE,
  all: TRUE_OR_FALSE,
  watch: TRUE_OR_FALSE,
};

export const SWITCH: Syntax = {};
export const COUNT: Syntax = { placeholder: 'n', read: parseNumber };
const REAL: Syntax = { placeholder: 'x', read: parseNumber };
const DURATION: Syntax = {
  placeholder: 'time',
  read: parseDuration,
  expected: 'a number with a unit, such as 250ms, 30s, 5m, 2h or 7d',
};
const SIZE: Syntax = { placeholder: 'size', read: parseSize, expected: 'a size up to 256MB, such as 512KB or 10MB' };
const WORD: Syntax = { placeholder: 'kind', read: (text) => text.trim().toLowerCase() };
const WORDS: Syntax = { placeholder: 'list', read: (text) => text.toLowerCase().match(/[^\s,]+/g), isRepeatable: true };
const text = (placeholder: string): Syntax => ({ placeholder });
const texts = (placeholder: string): Syntax => ({ placeholder, isRepeatable: true });

export function flag(setting: keyof Settings, syntax: Syntax, help: string): Flag {
  return { ...syntax, name: flagName(setting), setting, help };
}

export const RANK_FLAGS = [
  flag('damping', REAL, `chance of following a link (default: ${DEFAULTS.damping})`),
  flag(
    'iterations',
    COUNT,
    `rounds (default: ${DEFAULTS.iterations}, or ${DEFAULTS.iterationsWithTolerance} with a tolerance)`,
  ),
  flag('tolerance', REAL, 'stop once a round changes the scores by less than this in all'),
];
export const CONFIG_FLAG = flag('config', text('file'), 'the same options as JSON, in camelCase; flags win');
export const QUIET_FLAG = flag('quiet', SWITCH, 'print errors only');

export const CRAWL_FLAGS: Record<string, Flag[]> = {
  'What to crawl': [
    flag('seeds', text('file'), 'read seeds from a list, or from stdin with -'),
    flag('scope', WORD, `links to fetch: domain, site, prefix or all (default: ${DEFAULTS.scope})`),
    flag('include', texts('regex'), 'follow only URLs in which it is found; repeatable'),
    flag('exclude', texts('regex'), 'follow no URL in which it is found; repeatable'),
    flag('ignoreQuery', SWITCH, 'drop the query from every URL'),
    flag('ignoreParam', texts('name'), 'drop that parameter, beside session ids, or none; * is a wildcard; repeatable'),
    flag('order', WORD, `breadth, or rank for the best-linked pages first (default: ${DEFAULTS.order})`),
    flag('sitemaps', SWITCH, 'also take URLs from sitemaps and feeds'),
    flag('checkLinks', SWITCH, 'also ask for the status of links that are out of scope'),
    flag('obeyNofollow', SWITCH, 'neither follow nor rank nofollow, ugc and sponsored links'),
    flag('ignoreRobots', SWITCH, 'fetch what robots.txt forbids'),
  ],
  Limits: [
    flag('maxPages', COUNT, 'stop at exactly this many pages'),
    flag('maxPagesPerDomain', COUNT, 'the same, for each domain'),
    flag('maxDepth', COUNT, 'most links from a seed; 0 fetches the seeds only'),
    flag('maxTimeMs', DURATION, 'stop after this long, such as 30s, 5m or 2h'),
  ],
  Requests: [
    flag('concurrency', COUNT, `requests in flight (default: ${DEFAULTS.concurrency})`),
    flag('hostConcurrency', COUNT, `requests in flight to one host (default: ${DEFAULTS.hostConcurrency})`),
    flag('delayMs', DURATION, 'pause between requests to one host, which then go one at a time'),
    flag('retries', COUNT, `further attempts after a temporary failure (default: ${DEFAULTS.retries})`),
    flag('patienceMs', DURATION, `wait for a host or network that is away (default: ${DEFAULTS.patienceMs / 60_000}m)`),
    flag('timeoutMs', DURATION, `for a whole request (default: ${DEFAULTS.timeoutMs / 1000}s)`),
    flag('maxBodyBytes', SIZE, `largest page, decompressed (default: ${DEFAULTS.maxBodyBytes / 2 ** 20}MB)`),
    flag('maxRedirects', COUNT, `longest chain of redirects (default: ${DEFAULTS.maxRedirects})`),
    flag('userAgent', text('text'), 'the User-Agent header (default: crawlrank/VERSION)'),
    flag('resolve', texts('entry'), 'HOST:PORT:ADDRESS, as in curl; HOST may be *; repeatable'),
    flag('header', texts('line'), "'Name: value', sent to the seeds' domains only; repeatable"),
    flag('proxy', text('url'), 'an http or https proxy (default: HTTP_PROXY and HTTPS_PROXY)'),
    flag('insecure', SWITCH, 'accept any TLS certificate'),
    flag(
      'privateAddresses',
      WORD,
      `which addresses that are not public to reach: seeds, allow or deny (default: ${DEFAULTS.privateAddresses})`,
    ),
    flag('threads', COUNT, 'parser threads (default: one less than the cores, 1 to 4)'),
  ],
  Ranking: [...RANK_FLAGS, flag('groupBy', WORD, `rank by domain or site (default: ${DEFAULTS.groupBy})`)],
  Keeping: [
    flag(
      'state',
      text('file|url'),
      'keep the crawl in a file, or share it at postgres://...; the same command resumes it',
    ),
    flag(
      'leaseMs',
      { ...DURATION, expected: 'a time from 1s to 1h, such as 20s' },
      `on PostgreSQL, how long a silent worker keeps its hosts (default: ${DEFAULTS.leaseMs / 1000}s)`,
    ),
    flag('keepPages', SWITCH, 'keep compressed pages in the state'),
    flag('index', SWITCH, 'keep pages, and build the search index at the end'),
    flag('save', text('dir'), 'write each page to a file'),
    flag('cache', text('dir'), 'the same, and read such files in place of fetching'),
    flag('warc', text('file'), 'add requests and answers to a WARC archive'),
  ],
  Output: [
    flag('out', text('dir'), 'folder for pages.csv, pagerank_results.csv and crawled_pages.csv (default: .)'),
    flag('write', WORDS, `more files: ${Object.keys(EXTRA_OUTPUTS).join(', ')}`),
    flag(
      'failOnBroken',
      SWITCH,
      'exit with 2 if a link is broken or pages were lost; links out of scope need --check-links',
    ),
    flag('ndjson', SWITCH, 'print a JSON line on stdout for each URL'),
    QUIET_FLAG,
    flag('verbose', SWITCH, 'print a line on stderr for each URL'),
  ],
  General: [CONFIG_FLAG],
};

/** The crawl command's flags for some settings, in their groups. */
export function flagsWhere(isWanted: (setting: keyof Settings) => boolean): Record<string, Flag[]> {
  const groups = Object.entries(CRAWL_FLAGS).map(([name, flags]) => [name, flags.filter((it) => isWanted(it.setting))]);
  return Object.fromEntries(groups) as Record<string, Flag[]>;
}

/** The checked value of a flag. `label` is how the user named it. */
export function valueOf(flag: Flag, written: unknown, label = `--${flag.name}`): unknown {
  const read = (item: unknown): unknown => {
    const isText = typeof item === 'string' || typeof item === 'number';
    const value = isText && flag.read ? flag.read(String(item)) : item;
    const rule = RULES[flag.setting]!;
    if (rule.accepts(value)) return value;
    const shown = typeof item === 'string' ? item : JSON.stringify(item);
    throw badValue(label, { ...rule, expected: flag.expected ?? rule.expected }, quoted(shown));
  };
  return flag.isRepeatable ? [written].flat().flatMap(read) : read(written);
}
