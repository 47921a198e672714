import { derived } from '../../core/collections/lists.js';
import { requireNow } from '../../core/files/package-files.js';
import { parseExtraction } from '../../core/options/extraction.js';
import { listOf } from '../../core/options/rules.js';
import type { Scraped } from '../content/select.js';
import type { Fact, PageContext } from './fact.js';

const load = (): typeof import('../content/select.js') => requireNow('./extract/content/select.js');

/** Several facts may ask for one page's values. */
const scraped = derived((page: PageContext): Scraped => {
  const queries = listOf(page.options.extract).map((line) => parseExtraction(line)!);
  return queries.length === 0 ? { extracted: {}, items: [] } : load().scrape(page.html(), queries, page.options.item);
});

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
