import type { Fact } from './fact.js';
import { html } from './html.js';
import { text } from './text.js';

/** What `keep` can put on a `Page`, under these names. */
export const FACTS = { text, html };

export type FactName = keyof typeof FACTS;
export type FactValues = { [Name in FactName]: (typeof FACTS)[Name] extends Fact<infer Value> ? Value : never };
export type Keep = 'anchors' | FactName;

export const FACT_NAMES = Object.keys(FACTS) as FactName[];

export function factsAmong(names: readonly string[]): FactName[] {
  return FACT_NAMES.filter((name) => names.includes(name));
}

export function storedAmong(names: readonly string[]): FactName[] {
  return factsAmong(names).filter((name) => !FACTS[name].isTooLargeToStore);
}
