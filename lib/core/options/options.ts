import { inspect } from 'node:util';
import { InputError } from '../input-error.js';
import type { FolderSeed } from '../url/folder.js';
import { checkItem } from './extraction.js';
import type { Option, OptionsOf, OptionTable } from './option.js';
import { badValue, listOf } from './rules.js';
import { type CRAWL_OPTIONS, GROUP_OPTIONS, type LINK_OPTIONS, OPTIONS, RANK_OPTIONS } from './table.js';

/** Every crawling stage takes these and uses the ones that concern it. */
export interface CrawlOptions extends OptionsOf<typeof CRAWL_OPTIONS>, OptionsOf<typeof LINK_OPTIONS> {
  /** @internal The folders among the seeds. A state stores them with the other options. */
  folders?: readonly FolderSeed[];
}

export interface RankOptions extends OptionsOf<typeof RANK_OPTIONS>, WarningOptions {
  /** @internal Hears what a long ranking is doing. */
  onProgress?: (text: string) => void;
}

export interface GroupOptions extends OptionsOf<typeof GROUP_OPTIONS> {}

export type AnyOptions = CrawlOptions & RankOptions & GroupOptions;

type WithDefault = {
  [Name in keyof typeof OPTIONS]: (typeof OPTIONS)[Name] extends { default: unknown } ? Name : never;
};

export const DEFAULTS = Object.fromEntries(
  Object.entries<Option>(OPTIONS).map(([name, row]) => [name, row.default]),
) as Required<Pick<AnyOptions, WithDefault[keyof WithDefault]>>;

/** A stage's own options, completed by the frontier's. It is `own` itself if those add nothing. */
export function inherited(own: CrawlOptions, ofFrontier: CrawlOptions): CrawlOptions {
  const isSet = (value: unknown): boolean => value !== undefined && value !== false && listOf(value).length > 0;
  const added = Object.entries(ofFrontier).filter(
    ([name, value]) => name in OPTIONS && own[name as keyof CrawlOptions] === undefined && isSet(value),
  );
  return added.length === 0 ? own : { ...own, ...Object.fromEntries(added) };
}

export function isRendering({ render }: Pick<CrawlOptions, 'render'>): boolean {
  return render === 'auto' || render === 'always';
}

/** Throws for the first option that holds something it may not. */
export function checkOptions(options: AnyOptions, table: OptionTable = OPTIONS): void {
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue;
    const rule = Object.hasOwn(table, name) ? table[name]!.rule : undefined;
    if (rule && !rule.accepts(value)) throw badValue(name, rule, inspect(value));
    // Ignoring a flag's name that lacks its unit would silently drop a limit.
    const withUnit = [`${name}Ms`, `${name}Bytes`].find((other) => other in table);
    if (withUnit) throw new InputError(`${name}: no such option; use ${withUnit}`);
  }
  // A state may have the selectors.
  if ('item' in table && options.state === undefined) checkItem(options);
}

/** The same for the stages of the graph. They pass over the options of crawling, which a state may have filled in. */
export function checkGraphOptions(options: RankOptions & GroupOptions): void {
  checkOptions(options, { ...RANK_OPTIONS, ...GROUP_OPTIONS });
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
    const meant = Object.keys(OPTIONS).find(
      (known) => known !== 'folders' && isSameKey(singular(known), singular(name)),
    );
    if (meant && meant !== name) warn(options, `${name}: no such option, so it is ignored; did you mean ${meant}?`);
  }
}

export interface WarningOptions {
  /** Receives what does not stop the work, such as a bad seed. The default is `process.emitWarning`. */
  onWarning?: (message: string) => void;
}

export function warn({ onWarning }: WarningOptions, message: string): void {
  if (onWarning) onWarning(message);
  else process.emitWarning(message, 'CrawlrankWarning');
}

/** Passes each message on only the first time. */
export function warningOnce(options: WarningOptions): (message: string) => void {
  const said = new Set<string>();
  return (message) => {
    if (said.size < said.add(message).size) warn(options, message);
  };
}

const MAX_REPEATS = 10;

/** Warns once about each subject, and about ten subjects at most, since a long list has thousands. */
export function sparingWarner(options: WarningOptions): (subject: string, message: string) => void {
  const subjects = new Set<string>();
  return (subject, message) => {
    if (subjects.has(subject) || subjects.size === MAX_REPEATS) return;
    subjects.add(subject);
    warn(options, `${subject}: ${message}${subjects.size === MAX_REPEATS ? ' (no more such warnings follow)' : ''}`);
  };
}

/** The options that make the scores something else than plain PageRank, as the command line has them. */
export function rankingFlags({ links, mergeDuplicates, teleport, weighted, reverse, addLinks }: RankOptions): string {
  return [
    links === 'content' && '--links content',
    mergeDuplicates && '--merge-duplicates',
    teleport !== undefined && teleport !== 'none' && '--teleport',
    addLinks !== undefined && '--add-links',
    weighted && '--weighted',
    reverse && '--reverse',
  ]
    .filter(Boolean)
    .join(' ');
}
