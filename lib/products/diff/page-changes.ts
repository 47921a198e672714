import { isDeepStrictEqual } from 'node:util';
import { forbidsIndexing } from '../../core/facts/directives.js';
import { isSameText } from '../../core/facts/fingerprint.js';
import type { PageFacts } from '../../core/facts/names.js';
import { counted } from '../../core/format.js';
import { comparable, originOf } from '../../core/url/names.js';
import { contentBlocks } from '../../crawl/finished/template.js';
import type { Change } from './options.js';
import type { Pairing } from './pairing.js';
import type { Version } from './side.js';

const RANK_CHANGE = 0.25;
const HASH_DIGITS = 12;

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

/** By the main text where both crawls know it, since a release changes some bytes of every page. What either site repeats does not count. */
function contentChanges(old: Version, now: Version, { before, after }: Pairing): Difference[] {
  if (old.hash === now.hash) return [];
  const blocks = new Map(
    [old, now].map((it) => [
      it,
      contentBlocks(it.fingerprint, before.template)?.filter(({ bag }) => !after.template.has(bag)),
    ]),
  );
  const [was, is] = [blocks.get(old), blocks.get(now)];
  // A page without any text may be all pictures.
  const hasText = [old, now].some(({ fingerprint }) => fingerprint !== '.');
  if (isSameText(old.fingerprint, now.fingerprint) || (was && hasText && isDeepStrictEqual(was, is))) return [];
  const wordsOf = (version: Version): number =>
    was && is ? blocks.get(version)!.reduce((sum, { words }) => sum + words, 0) : version.facts!.words;
  const shown = (version: Version): string =>
    version.facts ? counted(wordsOf(version), 'word') : version.hash.slice(0, HASH_DIGITS).toLowerCase();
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
  return [
    ...title,
    ...factChanges(old, now, pairing),
    ...contentChanges(old, now, pairing),
    ...rankChanges(old, now, pairing),
  ];
}

/** Whether the page names its old host as canonical, which `pageChanges` lets pass. */
export function keepsOldCanonical({ facts }: Version, { map }: Pairing): boolean {
  return Boolean(facts?.canonical) && map.applyAcrossHosts(facts!.canonical) !== facts!.canonical;
}
