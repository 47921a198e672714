import { type Block, blocksOf } from '../../core/facts/fingerprint.js';
import type { FinishedCrawl } from './finished-crawl.js';

const SAMPLED_PAGES = 1000;
/** A block is the template's if more than half of the pages have it, or this many, as the menu of one section has. */
const MANY_PAGES = 20;
const FEWEST_PAGES = 3;

/** The `bag` of each block that the site repeats, as a sample of its pages shows. Copies of a page count once. */
export async function templateOf({ store, pageRanks: { graph } }: FinishedCrawl): Promise<Set<number>> {
  const count = Math.min(graph.names.length, SAMPLED_PAGES);
  const urls = Array.from({ length: count }, (_, at) => graph.names.at(Math.floor((at * graph.names.length) / count)));
  const fingerprints = new Set((await store.facts(urls)).map(({ fingerprint = '' }) => fingerprint));
  const pagesWith = new Map<number, number>();
  for (const fingerprint of fingerprints)
    for (const bag of new Set(blocksOf(fingerprint)?.map((block) => block.bag)))
      pagesWith.set(bag, (pagesWith.get(bag) ?? 0) + 1);
  const fewest = Math.max(Math.min(Math.floor(fingerprints.size / 2) + 1, MANY_PAGES), FEWEST_PAGES);
  return new Set([...pagesWith].flatMap(([bag, pages]) => (pages >= fewest ? bag : [])));
}

/** A page's blocks less the template's. Null where the page was read without them. */
export function contentBlocks(fingerprint: string, template: ReadonlySet<number>): Block[] | null {
  return blocksOf(fingerprint)?.filter(({ bag }) => !template.has(bag)) ?? null;
}
