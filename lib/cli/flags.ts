import { FINDING_KINDS } from '../core/options/finding-kinds.js';
import { flag, flagName, group, type Option, type OptionsOf, type OptionTable } from '../core/options/option.js';
import type { AnyOptions } from '../core/options/options.js';
import { badValue, listFrom, oneOf, path, SWITCH, wholeNumber, listOf, oneOrMore } from '../core/options/rules.js';
import { OPTIONS, RECRAWL_OPTIONS } from '../core/options/table.js';
import { quoted } from '../core/printable.js';
import { DIFF_OPTIONS } from '../products/diff/options.js';
import { OUTPUT_OPTIONS } from '../products/export/outputs.js';
import { DEFAULT_LIMIT } from '../products/search/search.js';

/** The rows that only the command line has. */
const COMMAND_OPTIONS = {
  ...group('Options', '', {
    limit: flag(wholeNumber(1), `how many (default: ${DEFAULT_LIMIT} hits, or 5 answers)`, { commands: 'search ask' }),
    vertices: flag(path('file'), 'id name rows, for an edge list of ids', { commands: 'rank' }),
    undirected: flag(SWITCH, 'every edge goes both ways', { commands: 'rank' }),
    json: flag(SWITCH, 'print JSON', { commands: 'search ask why bench' }),
    allow: flag(oneOrMore(path('url|folder')), 'a private site or a folder that tool calls may open', {
      commands: 'mcp',
    }),
    cacheDir: flag(path('dir'), 'where crawls are kept (default: ~/.cache/crawlrank)', { commands: 'mcp' }),
    stage: flag(path('file'), 'a module whose default export makes a stage, to put behind the extractor', {
      commands: 'bench',
    }),
    runs: flag(wholeNumber(1, 100), 'crawls to take the median of', { default: 1, commands: 'bench' }),
    port: flag(wholeNumber(0, 65_535), 'the port on 127.0.0.1 (default: a free one)', { commands: 'ui' }),
  }),
  ...group('Recrawl', 'recrawl', {
    all: RECRAWL_OPTIONS.all,
    changedOnly: flag(SWITCH, 'print JSON lines for the pages that are new, changed or gone, and no others'),
    watch: flag(SWITCH, 'keep going as URLs fall due'),
  }),
  ...group('What to crawl', 'crawl', {
    seeds: flag(path('file'), 'read seeds from a list, or from stdin with -'),
  }),
  ...group('Audit', 'crawl recrawl export', {
    format: flag(oneOf('text', 'json', 'github'), 'print the findings (check prints text)'),
    failOn: flag(
      listFrom('error', 'warning', 'none', ...FINDING_KINDS),
      'exit with 2 for such findings: error, warning, none or kinds (check: error)',
    ),
    baseline: flag(path('file'), 'an earlier findings.csv, whose findings are only counted'),
  }),
  ...group('Keeping', 'crawl recrawl ui', {
    index: flag(SWITCH, 'keep pages, and build the search index at the end'),
  }),
  ...group('Output', 'crawl recrawl export', {
    ...OUTPUT_OPTIONS,
    failOnBroken: flag(
      SWITCH,
      'exit with 2 if a link is broken or pages were lost; links out of scope need --check-links',
    ),
    ndjson: flag(SWITCH, 'print a JSON line on stdout for each URL'),
    quiet: flag(SWITCH, 'print errors only', { commands: 'crawl recrawl export words rank index diff' }),
    verbose: flag(SWITCH, 'print a line on stderr for each URL', { commands: 'crawl recrawl words' }),
    log: flag(oneOf('text', 'json'), 'the form of all that goes to stderr', {
      default: 'text',
      commands: '*',
    }),
  }),
  ...group('General', 'crawl recrawl export words rank index diff', {
    config: flag(path('file'), 'the same options as JSON, in camelCase; flags win'),
  }),
};

/** A command's own rows. For that command, they take the place of any others of their names. */
const OWN_OPTIONS: Record<string, OptionTable> = { diff: DIFF_OPTIONS };

export interface Settings extends AnyOptions, OptionsOf<typeof COMMAND_OPTIONS> {}

export interface Flag extends Option {
  name: string;
  setting: keyof Settings;
}

const HEADINGS = [
  'Options',
  'Recrawl',
  'Audit',
  'What to crawl',
  'Limits',
  'Requests',
  'Rendering',
  'Content',
  'Ranking',
  'Keeping',
  'Output',
  'Monitoring',
  'General',
];

/** These commands run a crawl, and take some of its headings and flags beside their own. */
const FROM_A_CRAWL: Record<string, [headings: string[], flags: string]> = {
  // It makes no request and leaves no page out.
  import: [
    ['Audit', 'Content', 'Ranking', 'Output', 'General'],
    'exclude ignore-query ignore-param obey-nofollow max-body threads state keep-pages index',
  ],
  read: [['Requests', 'Rendering', 'General'], 'content drop ignore-robots state'],
  bench: [
    ['Limits', 'Requests', 'Rendering', 'Content', 'Ranking', 'General'],
    'scope include exclude ignore-query ignore-param order sitemaps check-links offline obey-nofollow follow-actions follow-traps ignore-robots base-url audit state keep-pages write quiet',
  ],
  mcp: [['Requests', 'Rendering', 'General'], 'content drop max-pages'],
};

/** In the order of the help. `check` is a crawl whose stdout is taken. */
export function flagsOf(command: string): Flag[] {
  if (command === 'check') return flagsOf('crawl').filter(({ name }) => name !== 'ndjson' && name !== 'keep');
  const [headings = [], names = ''] = FROM_A_CRAWL[command] ?? [];
  function isTaken([setting, { commands = '', group }]: [string, Option]): boolean {
    const isInherited = headings.includes(group!) || names.split(' ').includes(flagName(setting));
    return (
      commands === '*' || commands.split(' ').some((name) => name === command || (name === 'crawl' && isInherited))
    );
  }
  return Object.entries<Option>({ ...OPTIONS, ...COMMAND_OPTIONS, ...OWN_OPTIONS[command] })
    .filter((entry) => entry[1].help && isTaken(entry))
    .map(([setting, option]) => ({ ...option, name: flagName(setting), setting: setting as keyof Settings }))
    .sort((a, b) => HEADINGS.indexOf(a.group!) - HEADINGS.indexOf(b.group!));
}

/** The checked value of a flag. `label` is how the user named it. */
export function valueOf({ name, rule }: Flag, written: unknown, label = `--${name}`): unknown {
  const read = (item: unknown): unknown => {
    const isText = typeof item === 'string' || typeof item === 'number';
    const value = isText && rule.read ? rule.read(String(item)) : item;
    if (rule.accepts(value)) return value;
    const shown = typeof item === 'string' ? item : JSON.stringify(item);
    throw badValue(label, { ...rule, expected: rule.expectedText ?? rule.expected }, quoted(shown));
  };
  return rule.isRepeatable ? [written].flat().flatMap(read) : read(written);
}

/** A value as a flag writes it. */
export function flagText({ rule }: Flag, value: unknown): string {
  return rule.show?.(value) ?? String(value as string);
}

/** Writes those settings as flags again. */
export function argumentsOf(flags: readonly Flag[], settings: Settings): string[] {
  return flags.flatMap((flag) =>
    listOf<unknown>(settings[flag.setting] === false ? undefined : settings[flag.setting]).map((value) =>
      value === true ? `--${flag.name}` : `--${flag.name}=${flagText(flag, value)}`,
    ),
  );
}
