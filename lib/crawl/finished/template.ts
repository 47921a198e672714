import { countsOf } from '../../core/collections/lists.js';
import { type Block, blocksOf } from '../../core/facts/fingerprint.js';
import type { FinishedCrawl } from './finished-crawl.js';

const SAMPLED_PAGES = 1000;
const MANY_PAGES = 20;
export const FEWEST_PAGES = 3;

/** On how many pages of a sample a block has to stand to be the template's: on most, or on as many as the menu of one section. */
export function templateThreshold(sampled: number): number {
  return Math.max(Math.min(Math.floor(sampled / 2) + 1, MANY_PAGES), FEWEST_PAGES);
}

/** The `bag` of each block that the site repeats, as a sample of its pages shows. Copies of a page count once. */
export async function templateOf({ store, pageRanks: { graph } }: FinishedCrawl): Promise<Set<number>> {
  const count = Math.min(graph.names.length, SAMPLED_PAGES);
  const urls = Array.from({ length: count }, (_, at) => graph.names.at(Math.floor((at * graph.names.length) / count)));
  const fingerprints = new Set((await store.facts(urls)).map(({ fingerprint = '' }) => fingerprint));
  const bagsIn = (fingerprint: string): number[] => [...new Set(blocksOf(fingerprint)?.map(({ bag }) => bag))];
  const pagesWith = countsOf([...fingerprints].flatMap(bagsIn));
  const fewest = templateThreshold(fingerprints.size);
  return new Set([...pagesWith].flatMap(([bag, pages]) => (pages >= fewest ? bag : [])));
}

/** A page's blocks less the template's. Null where the page was read without them. */
export function contentBlocks(fingerprint: string, template: ReadonlySet<number>): Block[] | null {
  return blocksOf(fingerprint)?.filter(({ bag }) => !template.has(bag)) ?? null;
}
