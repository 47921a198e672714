import { type FactName, factsAmong } from '../facts/list.js';
import type { CrawlOptions } from '../options/options.js';
import { listOf } from '../options/rules.js';
import type { Details, Needs, Page } from '../records.js';
import type { PageContent } from './page-parser.js';

/** What the options ask for, with what a crawl needs. */
export function needsOf({ keep, obeyNofollow = false }: CrawlOptions, crawl?: Needs): Needs {
  const kept = listOf(keep);
  return {
    anchors: kept.includes('anchors') || crawl?.anchors === true,
    hashes: crawl?.hashes ?? false,
    bodies: crawl?.bodies ?? false,
    obeyNofollow: obeyNofollow || crawl?.obeyNofollow === true,
    facts: factsAmong([...kept, ...(crawl?.facts ?? [])]),
  };
}

/** Some of the facts that were read, by name, if any are named. */
export function pickFacts({ facts }: PageContent, read: Needs, names: readonly FactName[]): Details['facts'] {
  if (names.length === 0) return undefined;
  return Object.fromEntries(names.map((name) => [name, facts[read.facts.indexOf(name)]]));
}

export function asTrap(page: Page): Page {
  return { ...page, outcome: 'skipped', reason: 'trap' };
}
