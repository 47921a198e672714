import { digest } from './digest.js';
import type { Fact } from './fact.js';
import { fingerprint } from './fingerprint.js';
import { html } from './html.js';
import { facts } from './page-facts.js';
import { references } from './references.js';
import { ids } from './ids.js';
import { linkPlaces } from './link-places.js';
import { text } from './text.js';

/** What `keep` can put on a `Page`, under these names. */
const KEPT = { text, html, facts };
/** These stay between the parser and the store. */
const AUDITED = { references, ids, fingerprint };
/** These go on a `Page` for `linkGraph` alone. */
const RANKED = { linkPlaces, digest };

export const FACTS = { ...KEPT, ...AUDITED, ...RANKED };

type ValuesOf<Facts> = { [Name in keyof Facts]: Facts[Name] extends Fact<infer Value> ? Value : never };

export type FactName = keyof typeof FACTS;
export type FactValues = ValuesOf<typeof KEPT>;
export type StoredFacts = Partial<ValuesOf<typeof FACTS>>;
export type Keep = 'anchors' | keyof FactValues;

export const KEPT_FACTS = Object.keys(KEPT) as (keyof FactValues)[];
export const AUDIT_FACTS = ['facts', ...Object.keys(AUDITED)] as FactName[];

/** What the options of ranking need of each page. */
export function factsToRank({ links, mergeDuplicates }: { links?: string; mergeDuplicates?: boolean }): FactName[] {
  return [
    ...(links === 'content' ? (['linkPlaces'] as const) : []),
    ...(mergeDuplicates ? (['facts', 'digest'] as const) : []),
  ];
}

export function factsAmong(names: readonly string[]): FactName[] {
  return (Object.keys(FACTS) as FactName[]).filter((name) => names.includes(name));
}

export function storedAmong(names: readonly string[]): FactName[] {
  return factsAmong(names).filter((name) => !FACTS[name].isTooLargeToStore);
}

/** Those of the stored facts that a `Page` may have. */
export function keptOf(stored: StoredFacts): Partial<FactValues> {
  return Object.fromEntries(Object.entries(stored).filter(([name]) => name in KEPT || name in RANKED));
}
