import { isDeepStrictEqual } from 'node:util';
import { productToken } from '../http/product-token.js';
import { DEFAULTS, flagName, listOf, warn } from '../options/options.js';
import type { AnyOptions } from '../options/rules.js';
import { ignoredParams } from '../url/ignored-params.js';
import { refusal } from './state-name.js';

/** These decide what the stored results mean. They hold for the life of a state. */
const FIXED = {
  scope: DEFAULTS.scope as string,
  include: [] as string[],
  exclude: [] as string[],
  ignoreQuery: false,
  ignoreParam: [] as string[],
  obeyNofollow: false,
  ignoreRobots: false,
  sitemaps: false,
};

/** These may change from run to run, and are remembered for a run that names no seed. No secret is among them. */
const REMEMBERED =
  `maxPages maxPagesPerDomain maxDepth maxRedirects hostConcurrency delayMs retries patienceMs timeoutMs maxBodyBytes
  order checkLinks leaseMs userAgent resolve insecure privateAddresses damping iterations tolerance groupBy`.split(
    /\s+/,
  ) as (keyof AnyOptions)[];

/** Workers that run at the same time have to agree on these too. */
const COMMON = {
  maxPages: Infinity,
  maxPagesPerDomain: Infinity,
  maxDepth: Infinity,
  maxRedirects: DEFAULTS.maxRedirects,
  hostConcurrency: DEFAULTS.hostConcurrency,
  delayMs: 0,
  maxBodyBytes: DEFAULTS.maxBodyBytes,
  order: DEFAULTS.order,
  checkLinks: false,
  keepPages: false,
};

export interface Opening {
  /** A crawl makes a missing state. A recrawl runs beside no other worker. */
  purpose: 'crawl' | 'recrawl';
  /** The run names no seed, and goes on as the last one did. */
  inherits: boolean;
  /** Asked where a database holds no crawl yet. A worker that brings none waits for one that does. */
  bringsSeeds?: () => Promise<boolean>;
}

export interface Opened<Store, Options> {
  store: Store;
  /** The given options, completed by those that the state holds. */
  options: Options;
}

export interface StoredOptions {
  /** An option that is missing did not exist yet, and has the value that `FIXED` shows. */
  fixed: Partial<typeof FIXED>;
  remembered: AnyOptions;
  keepPages: boolean;
  /** The last run had headers or a proxy, which the next has to be given again. */
  hadSecrets: boolean;
}

function patternTexts(patterns: AnyOptions['include']): string[] {
  return [...new Set(listOf(patterns).map((pattern) => String(new RegExp(pattern))))].sort();
}

function patternOf(text: string): RegExp {
  return new RegExp(text.slice(1, text.lastIndexOf('/')), text.slice(text.lastIndexOf('/') + 1));
}

export function toStored(options: AnyOptions): StoredOptions {
  const fixed = Object.entries(FIXED).map(([name, fallback]) => {
    const value = options[name as keyof typeof FIXED];
    // The session ids are spelt out, so that a later version's list does not change a crawl midway.
    if (name === 'ignoreParam') return [name, ignoredParams(listOf(options.ignoreParam))];
    return [name, Array.isArray(fallback) ? patternTexts(value as string[]) : (value ?? fallback)];
  });
  const remembered = REMEMBERED.flatMap((name) =>
    (options[name] ?? Infinity) === Infinity ? [] : [[name, options[name]]],
  );
  return {
    fixed: Object.fromEntries(fixed) as typeof FIXED,
    remembered: Object.fromEntries(remembered) as AnyOptions,
    keepPages: options.keepPages ?? false,
    hadSecrets: listOf(options.header).length > 0 || Boolean(options.proxy),
  };
}

function shown(value: unknown): string {
  if (Array.isArray(value)) return value.join(' ') || 'none';
  if (value === Infinity) return 'unlimited';
  return typeof value === 'boolean' ? (value ? 'on' : 'off') : String(value);
}

/** Why the options cannot continue the stored crawl, or null. */
function conflict({ fixed: stored, remembered }: StoredOptions, options: AnyOptions): string | null {
  const fixed = { ...FIXED, ...stored };
  const differs = (name: keyof AnyOptions, was: unknown): string =>
    `--${flagName(name)} was ${shown(was)} in this crawl, and cannot change; leave it out, or use a new state`;
  const given = toStored(options).fixed;
  for (const name of Object.keys(FIXED) as (keyof typeof FIXED)[]) {
    if (options[name] !== undefined && !isDeepStrictEqual(given[name], fixed[name])) return differs(name, fixed[name]);
  }
  const token = productToken(remembered.userAgent ?? 'crawlrank');
  if (options.userAgent !== undefined && productToken(options.userAgent) !== token) return differs('userAgent', token);
  const limits = {
    maxDepth: remembered.maxDepth ?? Infinity,
    maxRedirects: remembered.maxRedirects ?? DEFAULTS.maxRedirects,
  };
  for (const [name, was] of Object.entries(limits) as [keyof typeof limits, number][]) {
    if ((options[name] ?? Infinity) >= was) continue;
    return `--${flagName(name)} was ${shown(was)} in this crawl, and can only be raised`;
  }
  return null;
}

/** The options of a run on a stored crawl. `inherits` fills in the remembered ones too. */
export function continued<Options extends AnyOptions>(
  stored: StoredOptions,
  options: Options,
  inherits: boolean,
): Options {
  const { remembered, keepPages } = stored;
  const fixed = { ...FIXED, ...stored.fixed };
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Options;
  return {
    ...(inherits ? remembered : { userAgent: remembered.userAgent, maxRedirects: remembered.maxRedirects }),
    ...given,
    ...fixed,
    ignoreParam: ['none', ...fixed.ignoreParam],
    include: fixed.include.map(patternOf),
    exclude: fixed.exclude.map(patternOf),
    keepPages: keepPages || options.keepPages,
  };
}

/** The options of a run that writes to a stored crawl. Throws if they contradict it. */
export function resumed<Options extends AnyOptions>(
  name: string,
  stored: StoredOptions,
  given: Options,
  inherits: boolean,
): Options {
  const why = conflict(stored, given);
  if (why) throw refusal({ name }, why);
  if (stored.hadSecrets && !toStored(given).hadSecrets)
    warn(given, `${name}: the last run had --header or --proxy, which are not stored; give them again if they matter`);
  return continued(stored, given, inherits);
}

/** The same for a worker that joins others. It takes their limits and pace. */
export function joined<Options extends AnyOptions>(
  name: string,
  stored: StoredOptions,
  given: Options,
  inherits: boolean,
): Options {
  const theirs: AnyOptions = { ...stored.remembered, keepPages: stored.keepPages };
  const common = Object.entries(COMMON).map(([key, fallback]) => {
    const option = key as keyof typeof COMMON;
    const value = theirs[option] ?? fallback;
    if ((given[option] ?? value) === value) return [option, theirs[option]];
    const is = `--${flagName(option)} is ${shown(value)}${option === 'delayMs' ? 'ms' : ''} for the workers of this crawl`;
    throw refusal(
      { name },
      `${is}; leave it out, or stop them first (one that was killed counts until its lease ends)`,
    );
  });
  return { ...resumed(name, stored, given, inherits), ...(Object.fromEntries(common) as AnyOptions) };
}

/** Throws if the other workers no longer have the limits and the pace of one that comes back. */
export function checkUnchanged(name: string, stored: StoredOptions, options: AnyOptions): void {
  const own = Object.entries(COMMON).map(([key, fallback]) => [key, options[key as keyof typeof COMMON] ?? fallback]);
  joined(name, stored, { ...(Object.fromEntries(own) as AnyOptions), onWarning() {} }, false);
}
