import type { FactName, StoredFacts } from '../../core/facts/names.js';
import { digest, headers, html, ids, text, h1Count } from './basic.js';
import { chunks, content, contentDigest, markdown } from './content.js';
import { extracted, items } from './extracted.js';
import type { Fact } from './fact.js';
import { linkPlaces } from './link-places.js';
import { fingerprint } from './own-text.js';
import { facts } from './page-facts.js';
import { prose } from './prose.js';
import { references } from './references.js';

export const FACTS: { [Name in FactName]: Fact<Required<StoredFacts>[Name]> } = {
  text,
  html,
  markdown,
  chunks,
  content,
  prose,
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
  items,
};

export function hasDispensable(names: readonly FactName[]): boolean {
  return names.some((name) => FACTS[name].isDispensable);
}
