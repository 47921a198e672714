import { digest } from './digest.js';
import { extracted } from './extracted.js';
import type { Fact } from './fact.js';
import { fingerprint } from './fingerprint.js';
import { headers } from './headers.js';
import { html } from './html.js';
import { facts } from './page-facts.js';
import { references } from './references.js';
import { ids } from './ids.js';
import { linkPlaces } from './link-places.js';
import { contentDigest, markdown } from './markdown.js';
import { text } from './text.js';

/** What `keep` can put on a `Page`, under these names. */
const KEPT = { text, html, markdown, facts, headers };
/** These stay between the parser and the store. */
const AUDITED = { references, ids, fingerprint };
const COMPARED = { contentDigest };
/** These go on a `Page` when another option calls for them, the first two for `linkGraph` alone. */
const IMPLIED = { linkPlaces, digest, extracted };

export const FACTS = { ...KEPT, ...AUDITED, ...COMPARED, ...IMPLIED };

type ValuesOf<Facts> = { [Name in keyof Facts]: Facts[Name] extends Fact<infer Value> ? Value : never };

export type FactName = keyof typeof FACTS;
export type FactValues = ValuesOf<typeof KEPT>;
export type StoredFacts = Partial<ValuesOf<typeof FACTS>>;
export type Keep = 'anchors' | keyof FactValues;

export const KEPT_FACTS = Object.keys(KEPT) as (keyof FactValues)[];
export const AUDIT_FACTS = ['facts', ...Object.keys(AUDITED)] as FactName[];

interface Implying {
  links?: string;
  mergeDuplicates?: boolean;
  extract?: string | readonly string[];
}

/** What the options other than `keep` put on each page. */
export function impliedFacts({ links, mergeDuplicates, extract }: Implying): FactName[] {
  return [
    ...(extract?.length ? (['extracted'] as const) : []),
    ...(links === 'content' ? (['linkPlaces'] as const) : []),
    ...(mergeDuplicates ? (['facts', 'digest'] as const) : []),
  ];
}

export function factsAmong(names: readonly string[]): FactName[] {
  return (Object.keys(FACTS) as FactName[]).filter((name) => names.includes(name));
}

export function hasDispensable(names: readonly FactName[]): boolean {
  return names.some((name) => FACTS[name].isDispensable);
}

export function storedAmong(names: readonly string[]): FactName[] {
  return factsAmong(names).filter((name) => !FACTS[name].isTooLargeToStore);
}

/** Those that a state can give only by reading its kept pages again. */
export function rereadAmong(names: readonly string[]): FactName[] {
  return factsAmong(names).filter((name) => FACTS[name].isTooLargeToStore);
}

/** A `keep` for pages that nobody reads as they come: a state keeps the page in place of the rest. */
export function withoutReread(keep: readonly Keep[]): Keep[] {
  return keep.filter((name) => name === 'anchors' || !FACTS[name].isTooLargeToStore);
}

/** Those of the named facts that a `Page` may have. */
export function keptOf(stored: StoredFacts, names: readonly FactName[]): Partial<FactValues> {
  return Object.fromEntries(
    names.filter((name) => name in KEPT || name in IMPLIED).map((name) => [name, stored[name]]),
  );
}
