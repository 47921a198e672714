import { flag, group, type OptionsOf, type OptionTable } from '../../core/options/option.js';
import { listFrom, oneOrMore, textWhere } from '../../core/options/rules.js';
import { RANK_OPTIONS } from '../../core/options/table.js';
import { parsePrefixes } from './url-map.js';

/** In the order in which one page's rows are printed. */
export const CHANGES = ['new', 'gone', 'moved', 'title', 'canonical', 'indexable', 'content', 'rank'] as const;
export type Change = (typeof CHANGES)[number];

const PREFIXES = textWhere(
  'old=new',
  'two URL prefixes, such as https://example.com/=https://staging.example.com/',
  (text) => !!parsePrefixes(text),
);

const OWN = group('Options', 'diff', {
  map: flag(oneOrMore(PREFIXES), 'replace a URL prefix of the old crawl'),
  failOn: flag(listFrom(...CHANGES, 'none'), `exit with 2 for such changes: ${CHANGES.join(', ')}`),
});

const { damping, iterations, tolerance, links, memoryBytes } = RANK_OPTIONS;
const RANKING = Object.entries({ damping, iterations, tolerance, links, memoryBytes }).map(([name, row]) => [
  name,
  { ...row, commands: 'diff' },
]);

export const DIFF_OPTIONS: OptionTable = { ...OWN, ...(Object.fromEntries(RANKING) as OptionTable) };

export type DiffOptions = OptionsOf<typeof OWN>;
