import { inspect } from 'node:util';
import { parseHeaderLine } from '../http/header-line.js';
import { PROXY_FORM, parseProxyUrl } from '../http/proxy-url.js';
import { parseResolveEntry } from '../http/resolve-entry.js';
import { InputError } from '../input-error.js';
import { type CrawlOptions, type GroupOptions, listOf, type RankOptions, warn } from './options.js';

export type AnyOptions = CrawlOptions & RankOptions & GroupOptions;

/** What an option may hold. The library, the flags and the config file all go by it. */
export interface Rule {
  expected: string;
  /** A refused value may hold a password, and is not repeated in the message. */
  isSecret?: boolean;
  accepts(value: unknown): boolean;
}

export function wholeNumber(least: number, most = Infinity): Rule {
  return {
    expected: most === Infinity ? `a whole number, ${least} or more` : `a whole number from ${least} to ${most}`,
    accepts: (value) => typeof value === 'number' && value === Math.floor(value) && value >= least && value <= most,
  };
}

function numberWhere(expected: string, holds: (value: number) => boolean): Rule {
  return { expected, accepts: (value) => typeof value === 'number' && holds(value) };
}

export function oneOf(...words: string[]): Rule {
  return {
    expected: `${words.slice(0, -1).join(', ')} or ${words.at(-1)}`,
    accepts: (value) => words.includes(value as string),
  };
}

export function oneOrMore(rule: Rule): Rule {
  return { ...rule, accepts: (value) => listOf(value).every((item) => rule.accepts(item)) };
}

export function textWhere(expected: string, holds: (value: string) => boolean): Rule {
  return { expected, accepts: (value) => typeof value === 'string' && holds(value) };
}

function isPattern(value: unknown): boolean {
  try {
    return value instanceof RegExp || (typeof value === 'string' && Boolean(new RegExp(value)));
  } catch {
    return false;
  }
}

export const TRUE_OR_FALSE: Rule = { expected: 'true or false', accepts: (value) => typeof value === 'boolean' };
const FUNCTION: Rule = { expected: 'a function', accepts: (value) => typeof value === 'function' };
export const PATH = textWhere('a path', (text) => text !== '' && !text.includes('\0'));
const MILLISECONDS = numberWhere('milliseconds, 0 or more', (value) => value >= 0);
const PATTERNS = oneOrMore({ expected: 'a regular expression, such as \\.pdf$', accepts: isPattern });

export const OPTION_RULES = {
  maxPages: wholeNumber(1),
  maxPagesPerDomain: wholeNumber(1),
  maxDepth: wholeNumber(0),
  maxTimeMs: MILLISECONDS,
  scope: oneOf('domain', 'site', 'prefix', 'all'),
  include: PATTERNS,
  exclude: PATTERNS,
  ignoreQuery: TRUE_OR_FALSE,
  ignoreParam: oneOrMore(
    textWhere('the name of one parameter, such as utm_*', (name) => /^\s*[^\s=&;?,#]+\s*$/.test(name)),
  ),
  follow: FUNCTION,
  order: oneOf('breadth', 'rank'),
  priority: FUNCTION,
  obeyNofollow: TRUE_OR_FALSE,
  sitemaps: TRUE_OR_FALSE,
  checkLinks: TRUE_OR_FALSE,
  ignoreRobots: TRUE_OR_FALSE,
  delayMs: numberWhere('milliseconds, 0 or more', (value) => value >= 0 && value < Infinity),
  retries: wholeNumber(0, 100),
  patienceMs: MILLISECONDS,
  concurrency: wholeNumber(1, 10_000),
  hostConcurrency: wholeNumber(1, 10_000),
  threads: wholeNumber(1, 64),
  timeoutMs: MILLISECONDS,
  maxBodyBytes: wholeNumber(1, 256 * 2 ** 20),
  maxRedirects: wholeNumber(0, 100),
  userAgent: textWhere('printable ASCII text, such as mybot/1.0', (value) => /^[!-~][ -~]*$/.test(value)),
  resolve: oneOrMore(
    textWhere('HOST:PORT:ADDRESS, such as example.com:443:127.0.0.1', (value) => parseResolveEntry(value) !== null),
  ),
  header: oneOrMore({
    ...textWhere(
      "'Name: value' in ASCII, for a header that does not steer the connection",
      (value) => parseHeaderLine(value) !== null,
    ),
    isSecret: true,
  }),
  proxy: { ...textWhere(PROXY_FORM, (value) => value === '' || parseProxyUrl(value) !== null), isSecret: true },
  insecure: TRUE_OR_FALSE,
  privateAddresses: oneOf('seeds', 'allow', 'deny'),
  state: { ...PATH, isSecret: true },
  leaseMs: numberWhere('milliseconds, from 1,000 to an hour', (value) => value >= 1000 && value <= 3_600_000),
  keepPages: TRUE_OR_FALSE,
  save: PATH,
  cache: { expected: 'a path', accepts: (value) => PATH.accepts(value) || FUNCTION.accepts(value) },
  warc: PATH,
  keep: oneOrMore(oneOf('anchors', 'text', 'html')),
  onWarning: FUNCTION,
  damping: numberWhere('a number from 0 to 1', (value) => value >= 0 && value <= 1),
  iterations: wholeNumber(1, 1_000_000),
  tolerance: numberWhere('a number above 0, such as 1e-9', (value) => value > 0 && value < Infinity),
  groupBy: oneOf('domain', 'site'),
} satisfies { [Name in keyof AnyOptions]: Rule };

export function badValue(name: string, { expected, isSecret }: Omit<Rule, 'accepts'>, shown: string): InputError {
  return new InputError(`${name}: expected ${expected}${isSecret ? '' : `; got ${shown}`}`);
}

/** Throws for the first option that holds something it may not. */
export function checkOptions(options: AnyOptions): void {
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue;
    const rule = Object.hasOwn(OPTION_RULES, name) ? OPTION_RULES[name as keyof typeof OPTION_RULES] : undefined;
    if (rule && !rule.accepts(value)) throw badValue(name, rule, inspect(value));
    // Ignoring a flag's name that lacks its unit would silently drop a limit.
    const withUnit = [`${name}Ms`, `${name}Bytes`].find((other) => other in OPTION_RULES);
    if (withUnit) throw new InputError(`${name}: no such option; use ${withUnit}`);
  }
}

/** Letter case, dashes and underscores do not matter in a key. */
export function isSameKey(a: string, b: string): boolean {
  const plain = (key: string): string => key.replace(/[-_\s]/g, '').toLowerCase();
  return plain(a) === plain(b);
}

/** Warns of a name that differs from an option's only in case or a final s. Other names may be the script's own. */
export function warnOfMisspelt(options: AnyOptions): void {
  const singular = (name: string): string => name.replace(/s$/i, '');
  for (const name of Object.keys(options)) {
    const meant = Object.keys(OPTION_RULES).find((known) => isSameKey(singular(known), singular(name)));
    if (meant && meant !== name) warn(options, `${name}: no such option, so it is ignored; did you mean ${meant}?`);
  }
}
