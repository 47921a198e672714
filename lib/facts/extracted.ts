import { requireNow } from '../package-files.js';
import type { Fact } from './fact.js';
import { oneLine } from './label.js';

const EXTRACTION = /^\s*([\p{L}\p{N}_.-]+)\s*=(.*?)(?:(?<!\\)@([\w:.-]+))?\s*$/su;

const selecting = (): typeof import('../content/select.js') => requireNow('./content/select.js');

function parseExtraction(line: string): { name: string; selector: string; attribute?: string } | null {
  const [, name, selector, attribute] = EXTRACTION.exec(line) ?? [];
  return name === undefined ? null : { name, selector: selector!.trim(), attribute };
}

/** Whether it is `NAME=SELECTOR` or `NAME=SELECTOR@ATTRIBUTE`. */
export function isExtraction(line: string): boolean {
  const extraction = parseExtraction(line);
  return extraction !== null && selecting().isSelector(extraction.selector);
}

/** By name, what the selectors of `extract` match. */
export const extracted: Fact<Record<string, string[]>> = {
  tags: {},
  empty: {},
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
