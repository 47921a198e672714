import { isDeepStrictEqual } from 'node:util';
import { AUDIT_FACTS, type FactName, factsAmong, impliedFacts, rereadAmong, storedAmong } from '../core/facts/names.js';
import { productToken } from '../core/http/header-line.js';
import { checkItem } from '../core/options/extraction.js';
import { flagName, type Option } from '../core/options/option.js';
import { type AnyOptions, DEFAULTS, warn } from '../core/options/options.js';
import { listOf, SWITCH } from '../core/options/rules.js';
import { OPTIONS } from '../core/options/table.js';
import { isFolder } from '../core/url/folder.js';
import { refusal } from './state-name.js';
import type { Store } from './store.js';

type Name = keyof AnyOptions;

function keptAs(...ways: Option['state'][]): [Name, Option][] {
  return (Object.entries(OPTIONS) as [Name, Option][]).filter(([, { state }]) => ways.includes(state));
}

const FIXED = keptAs('fixed');
const REMEMBERED = keptAs('remembered', 'shared');
const SHARED = keptAs('shared');

/** What an option is when it is not given, or did not exist when the state was made. */
function unset({ rule, default: value }: Option): unknown {
  return value ?? (rule.store ? [] : rule === SWITCH ? false : undefined);
}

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
  fixed: Partial<Record<Name, unknown>>;
  remembered: AnyOptions;
  /** Once on, it stays on. */
  keepPages: boolean;
  /** The facts that are stored for each page, as the first run chose them. */
  facts?: FactName[];
  /** The last run had headers or a proxy, which the next has to be given again. */
  hadSecrets: boolean;
  /** The same for a file of cookies. */
  hadCookies?: boolean;
}

/** What a run on a state goes by. */
export interface Terms<Options = AnyOptions> {
  /** The given options, completed by those that the state holds. */
  options: Options;
  /** The facts that the state stores for each page. */
  facts: FactName[];
}

/** The options that cannot change during a crawl, in the form in which they are stored. */
export function fixedOf(options: AnyOptions): StoredOptions['fixed'] {
  return Object.fromEntries(
    FIXED.map(([name, row]) => [name, row.rule.store?.(options[name]) ?? options[name] ?? unset(row)]),
  );
}

function hasSecrets({ header, proxy }: AnyOptions): boolean {
  return listOf(header).length > 0 || Boolean(proxy);
}

export function toStored({ options, facts }: Terms): StoredOptions {
  const remembered = REMEMBERED.filter(([name]) => (options[name] ?? Infinity) !== Infinity);
  return {
    fixed: fixedOf(options),
    remembered: Object.fromEntries(remembered.map(([name]) => [name, options[name]])),
    keepPages: keepsPages(options),
    facts,
    hadSecrets: hasSecrets(options),
    ...(options.cookies !== undefined && { hadCookies: true }),
  };
}

/** What is too large to store can be had again only from the page. */
function keepsPages({ keepPages, keep }: AnyOptions): boolean {
  return keepPages === true || rereadAmong(listOf(keep)).length > 0;
}

function comparedFacts({ compare }: AnyOptions): FactName[] {
  return compare === 'content' ? ['contentDigest'] : [];
}

/** What a run stores of the pages that it fetches. That covers its `keep`, so that they can be emitted from the state. */
export function keptInState({ options, facts: stored }: Terms): Store['keeps'] {
  const facts = storedAmong([...stored, ...listOf(options.keep)]);
  const bodies = keepsPages(options);
  // A digest costs a conversion, which the outputs can then use.
  if (bodies && facts.includes('contentDigest')) facts.push('content');
  return { anchors: true, hashes: true, bodies, facts };
}

/** The terms of a crawl that these options start. Throws if they count on a state to complete them. */
export function started<Options extends AnyOptions>(options: Options): Terms<Options> {
  checkItem(options);
  const { keep, audit, state } = options;
  // A state may be ranked in another way later.
  const compared = state === undefined ? [] : [...comparedFacts(options), ...(audit ? ['linkPlaces'] : [])];
  const facts = storedAmong([...listOf(keep), ...(audit ? AUDIT_FACTS : []), ...impliedFacts(options), ...compared]);
  return { options, facts };
}

/** Throws if a state has not stored what the options of ranking need. It always has the hashes of its pages. */
export function checkRankable(name: string, { options, facts: stored }: Terms): void {
  const lacking =
    (options.links === 'content' &&
      !stored.includes('linkPlaces') &&
      !stored.includes('references') &&
      '--links content') ||
    (options.mergeDuplicates && !stored.includes('facts') && '--merge-duplicates');
  if (lacking) throw refusal({ name }, `it lacks what ${lacking} needs; crawl into a new state with that option`);
}

function shown(value: unknown): string {
  if (Array.isArray(value)) return value.join(' ') || 'none';
  if (value === Infinity || value === undefined) return 'unlimited';
  return typeof value === 'boolean' ? (value ? 'on' : 'off') : String(value as string);
}

/** Why the options cannot continue the stored crawl, or null. */
function conflict({ fixed, remembered }: StoredOptions, options: AnyOptions): string | null {
  const differs = (name: keyof AnyOptions, was: unknown): string =>
    `${name === 'folders' ? 'the list of folders' : `--${flagName(name)}`} was ${shown(was)} in this crawl, and cannot change; leave it out, or use a new state`;
  const given = fixedOf(options);
  for (const [name, row] of FIXED) {
    const was = fixed[name] ?? unset(row);
    if (options[name] !== undefined && !isDeepStrictEqual(given[name], was)) return differs(name, was);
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

/** The terms of a run on a stored crawl. `inherits` fills in the remembered ones too. */
export function continued<Options extends AnyOptions>(
  stored: StoredOptions,
  options: Options,
  inherits: boolean,
): Terms<Options> {
  const { remembered, keepPages, facts = [] } = stored;
  const fixed = FIXED.map(([name, row]) => {
    const value = stored.fixed[name] ?? unset(row);
    return [name, row.rule.restore?.(value as string[]) ?? value];
  });
  const held = REMEMBERED.filter(([name, { holds }]) => holds && (holds === true || holds === remembered[name]));
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Options;
  const completed = {
    ...(inherits ? remembered : Object.fromEntries(held.map(([name]) => [name, remembered[name]]))),
    ...given,
    ...(Object.fromEntries(fixed) as AnyOptions),
    keepPages: keepPages || options.keepPages,
  };
  return { options: completed, facts };
}

/** The terms of a run that writes to a stored crawl. Throws if they contradict it. */
export function resumed<Options extends AnyOptions>(
  name: string,
  stored: StoredOptions,
  given: Options,
  inherits: boolean,
): Terms<Options> {
  const why = conflict(stored, given);
  if (why) throw refusal({ name }, why);
  if (stored.hadSecrets && !hasSecrets(given))
    warn(given, `${name}: the last run had --header or --proxy, which are not stored; give them again if they matter`);
  if (stored.hadCookies && given.cookies === undefined)
    warn(given, `${name}: the last run had --cookies, which are not stored; give them again if they matter`);
  const { options, facts } = continued(stored, given, inherits);
  // Digests may begin with any run, since a recrawl can tell which pages have none. They then stay on.
  const terms = { options, facts: factsAmong([...facts, ...comparedFacts(options)]) };
  checkRankable(name, terms);
  const gone = options.folders!.find(({ path }) => !isFolder(path));
  if (gone) throw refusal({ name }, `its folder ${gone.path} is not there`);
  return terms;
}

/** The same for a worker that joins others. It takes their limits and pace. */
export function joined<Options extends AnyOptions>(
  name: string,
  stored: StoredOptions,
  given: Options,
  inherits: boolean,
): Terms<Options> {
  const theirs: AnyOptions = { ...stored.remembered, keepPages: stored.keepPages };
  const common = SHARED.map(([option, row]) => {
    const value = theirs[option] ?? unset(row) ?? Infinity;
    if ((given[option] ?? value) === value) return [option, theirs[option]];
    const is = `--${flagName(option)} is ${shown(value)}${option.endsWith('Ms') ? 'ms' : ''} for the workers of this crawl`;
    throw refusal(
      { name },
      `${is}; leave it out, or stop them first (one that was killed counts until its lease ends)`,
    );
  });
  const { options, facts } = resumed(name, stored, given, inherits);
  return { options: { ...options, ...(Object.fromEntries(common) as AnyOptions) }, facts };
}

/** Throws if the other workers no longer have the limits and the pace of one that comes back. */
export function checkUnchanged(name: string, stored: StoredOptions, options: AnyOptions): void {
  // Its own `keep` may be why the state keeps pages.
  const mine = { ...options, keepPages: stored.keepPages ? keepsPages(options) : options.keepPages };
  const own = SHARED.map(([name, row]) => [name, mine[name] ?? unset(row) ?? Infinity]);
  joined(name, stored, { ...(Object.fromEntries(own) as AnyOptions), onWarning() {} }, false);
}
