import type { FactName, StoredFacts } from '../../core/facts/names.js';
import { digest, headers, html, ids, text, h1Count } from './basic.js';
import { extracted } from './extracted.js';
import type { Fact } from './fact.js';
import { linkPlaces } from './link-places.js';
import { contentDigest, markdown } from './markdown.js';
import { fingerprint } from './own-text.js';
import { facts } from './page-facts.js';
import { references } from './references.js';

export const FACTS: { [Name in FactName]: Fact<Required<StoredFacts>[Name]> } = {
  text,
  html,
  markdown,
  facts,
  headers,
  references,
  ids,
  fingerprint,
  h1Count,
  contentDigest,
  linkPlaces,
  digest,
  extracted,
};

export function hasDispensable(names: readonly FactName[]): boolean {
  return names.some((name) => FACTS[name].isDispensable);
}
