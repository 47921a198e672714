import { flag, group, type OptionsOf, type OptionTable } from '../../core/options/option.js';
import { listFrom, oneOrMore, textWhere, PATTERNS, path, SWITCH } from '../../core/options/rules.js';
import { RANK_OPTIONS, CRAWL_OPTIONS } from '../../core/options/table.js';
import { parsePrefixes } from './url-map.js';

/** In the order in which one page's rows are printed. */
export const CHANGES = [
  'new',
  'gone',
  'moved',
  'bad-move',
  'title',
  'canonical',
  'indexable',
  'content',
  'rank',
] as const;
export type Change = (typeof CHANGES)[number];

const PREFIXES = textWhere(
  'old=new',
  'two URL prefixes, such as https://example.com/=https://staging.example.com/',
  (text) => !!parsePrefixes(text),
);

const OWN = group('Options', 'diff', {
  map: flag(oneOrMore(PREFIXES), 'replace a URL prefix of the old crawl'),
  exclude: flag(PATTERNS, 'leave out the URLs of both crawls in which it is found'),
  verify: flag(SWITCH, 'first request the old pages that the new crawl did not, and store the answers in NEW'),
  write: flag(listFrom('redirects', 'report'), 'files: redirects (redirects.csv and _redirects), report'),
  out: flag(path('dir'), 'folder for them (default: .)'),
  overwrite: flag(SWITCH, 'replace _redirects, even if crawlrank did not write it'),
  failOn: flag(listFrom(...CHANGES, 'none'), `exit with 2 for such changes: ${CHANGES.join(', ')}`),
});

const { damping, iterations, tolerance, links, memoryBytes } = RANK_OPTIONS;
// A state keeps no secret, so `--verify` has to be given those again.
const { header, cookies, proxy } = CRAWL_OPTIONS;
const SHARED = Object.entries({ damping, iterations, tolerance, links, memoryBytes, header, cookies, proxy }).map(
  ([name, row]) => [name, { ...row, commands: 'diff' }],
);

export const DIFF_OPTIONS: OptionTable = { ...OWN, ...(Object.fromEntries(SHARED) as OptionTable) };

export type DiffOptions = OptionsOf<typeof OWN>;
