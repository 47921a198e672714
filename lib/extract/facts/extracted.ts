import { requireNow } from '../../core/files/package-files.js';
import { parseExtraction } from '../../core/options/extraction.js';
import { listOf } from '../../core/options/rules.js';
import type { Scraped } from '../content/select.js';
import type { Fact, PageContext } from './fact.js';

const load = (): typeof import('../content/select.js') => requireNow('./extract/content/select.js');

/** Several facts may ask for one page's values. */
const made = new WeakMap<PageContext, Scraped>();

function scraped(page: PageContext): Scraped {
  const queries = listOf(page.options.extract).map((line) => parseExtraction(line)!);
  if (queries.length === 0) return { extracted: {}, items: [] };
  if (!made.has(page)) made.set(page, load().scrape(page.html(), queries, page.options.item));
  return made.get(page)!;
}

export const extractedOf = (page: PageContext): Scraped['extracted'] => scraped(page).extracted;

/** By name, what the selectors of `extract` match. */
export const extracted: Fact<Scraped['extracted']> = {
  tags: {},
  isSlow: true,
  load,
  collector: () => ({ value: extractedOf }),
};

/** The same for each match of `item`. */
export const items: Fact<Scraped['items']> = {
  ...extracted,
  collector: () => ({ value: (page) => scraped(page).items }),
};
