import { oneLine } from '../../core/facts/label.js';
import { requireNow } from '../../core/files/package-files.js';
import { parseExtraction } from '../../core/options/extraction.js';
import type { Fact } from './fact.js';

const selecting = (): typeof import('../content/select.js') => requireNow('./extract/content/select.js');

/** By name, what the selectors of `extract` match. */
export const extracted: Fact<Record<string, string[]>> = {
  tags: {},
  isSlow: true,
  load: selecting,
  collector: () => ({
    value(page) {
      const queries = page.extract.map((line) => parseExtraction(line)!);
      const found = selecting().selectIn(page.html(), queries);
      const values = new Map<string, string[]>();
      queries.forEach(({ name }, at) => values.set(name, [...(values.get(name) ?? []), ...found[at]!.map(oneLine)]));
      return Object.fromEntries(values);
    },
  }),
};
