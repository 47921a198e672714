import { forbidsIndexing } from '../../core/facts/directives.js';
import type { StoredFacts, PageFacts } from '../../core/facts/names.js';
import { counted } from '../../core/format.js';
import { comparable, originOf } from '../../core/url/names.js';
import { isSameText } from '../../extract/facts/fingerprint.js';
import type { Change } from './options.js';
import type { Pairing } from './pairing.js';

const RANK_CHANGE = 0.25;
const HASH_DIGITS = 12;

/** A page as one crawl saw it. It has facts only if both crawls do. */
export interface Version extends Pick<StoredFacts, 'facts' | 'fingerprint'> {
  url: string;
  title: string;
  hash: string;
  pagerank: string;
}

export type Difference = [change: Change, before: string, after: string];

/** Whether two canonical URLs name one page, once the map and the moves are allowed for. */
function isSameCanonical(old: string, now: string, pairing: Pairing): boolean {
  if (old === '' || now === '') return old === now;
  const { before, after, map } = pairing;
  const successor = pairing.successorOf(before.pageAt(old));
  const expected = [map.apply(old), ...(successor < 0 ? [] : [after.urlOf(successor)])].map(comparable);
  return [now, map.applyAcrossHosts(now)].some((url) => expected.includes(comparable(url)));
}

function namesOtherHost({ url, facts }: Version): boolean {
  return facts!.canonical !== '' && originOf(facts!.canonical) !== originOf(url);
}

function factChanges(old: Version, now: Version, pairing: Pairing): Difference[] {
  if (!old.facts || !now.facts) return [];
  const changes: Difference[] = [];
  const isSame = isSameCanonical(old.facts.canonical, now.facts.canonical, pairing);
  if (!isSame) changes.push(['canonical', pairing.map.apply(old.facts.canonical), now.facts.canonical]);
  // A preview names the live site as canonical. That alone makes it unindexable, and says nothing about the release.
  const isPreview = isSame && (namesOtherHost(old) || namesOtherHost(now));
  const verdict = ({ indexable, robots }: PageFacts): string =>
    String(isPreview ? !forbidsIndexing(robots) : indexable);
  if (verdict(old.facts) !== verdict(now.facts)) changes.push(['indexable', verdict(old.facts), verdict(now.facts)]);
  return changes;
}

/** By the main text where both crawls know it, since a release changes some bytes of every page. */
function contentChanges(old: Version, now: Version): Difference[] {
  if (old.hash === now.hash) return [];
  if (isSameText(old.fingerprint ?? '', now.fingerprint ?? '')) return [];
  const shown = ({ facts, hash }: Version): string =>
    facts ? counted(facts.words, 'word') : hash.slice(0, HASH_DIGITS).toLowerCase();
  return [['content', shown(old), shown(now)]];
}

/**
 * Scores sum to 1. When a site grows, a hub keeps its score and an ordinary page is diluted in step with the count of
 * pages. Anything between those two is no news, so the quarter counts from the nearer one.
 */
function rankChanges(old: Version, now: Version, { before, after }: Pairing): Difference[] {
  if (old.pagerank === '' || now.pagerank === '') return [];
  const ratio = Number(now.pagerank) / Number(old.pagerank);
  const dilution = before.count / after.count;
  const hasFallen = ratio <= (1 - RANK_CHANGE) * Math.min(1, dilution);
  const hasRisen = ratio >= (1 + RANK_CHANGE) * Math.max(1, dilution);
  return hasFallen || hasRisen ? [['rank', old.pagerank, now.pagerank]] : [];
}

/** How a page that is in both crawls has changed. */
export function pageChanges(old: Version, now: Version, pairing: Pairing): Difference[] {
  const title: Difference[] = old.title === now.title ? [] : [['title', old.title, now.title]];
  return [...title, ...factChanges(old, now, pairing), ...contentChanges(old, now), ...rankChanges(old, now, pairing)];
}

/** Whether the page names its old host as canonical, which `pageChanges` lets pass. */
export function keepsOldCanonical({ facts }: Version, { map }: Pairing): boolean {
  return Boolean(facts?.canonical) && map.applyAcrossHosts(facts!.canonical) !== facts!.canonical;
}
