import { join } from 'node:path';
import { listAt } from '../../core/collections/lists.js';
import { writePieces } from '../../core/files/atomic-file.js';
import { explaining } from '../../core/files/file-errors.js';
import { counted, formatCount } from '../../core/format.js';
import { REDIRECTS_FILE } from '../../core/hosting/redirects-file.js';
import { InputError } from '../../core/input-error.js';
import type { CrawlOptions } from '../../core/options/options.js';
import { listOf } from '../../core/options/rules.js';
import { foreignFile } from '../../products/audit/missing-pages.js';
import { differingFlags, gapsOf } from '../../products/diff/caveats.js';
import { COLUMNS, Comparison, type ChangeRow, flowInWords } from '../../products/diff/comparison.js';
import { CHANGES, type Change, type DiffOptions } from '../../products/diff/options.js';
import { Pairing } from '../../products/diff/pairing.js';
import { hasForeignRedirects, writeRedirects } from '../../products/diff/redirect-files.js';
import { type Compared, comparisonPage, ROWS_SHOWN } from '../../products/diff/report.js';
import { Side, type State } from '../../products/diff/side.js';
import { parsePrefixes, UrlMap } from '../../products/diff/url-map.js';
import { verify } from '../../products/diff/verify.js';
import { csvLine } from '../../sinks/csv-line.js';
import { reading } from '../../store/open-state.js';
import { saveMoves } from '../../store/sql/resources.js';
import { refusal } from '../../store/state-name.js';
import type { CommandLine, Usage } from '../command-line.js';
import { prepareFolder } from '../files.js';
import { printData } from '../stdout.js';
import { Terminal } from '../terminal.js';

export const usage: Usage = {
  operands: 'OLD NEW [options]',
  description:
    'Compares two states, and prints url,change,before,after,pagerank rows, the most rank first. ' +
    'Both are ranked with the options of NEW, whatever default is shown below.',
};

type Secrets = Pick<CrawlOptions, 'header' | 'cookies' | 'proxy'>;

const OF_FACTS: Change[] = ['canonical', 'indexable'];

export async function run(line: CommandLine): Promise<number> {
  if (line.operands.length !== 2) throw new InputError('diff: expected two states, as in crawlrank diff old.db new.db');
  const settings = { ...line.configured, ...line.given };
  const terminal = new Terminal(settings.quiet);
  // A config file may hold a crawl's options too, which must not hide those that the states were crawled with.
  const { damping, iterations, tolerance, links, memoryBytes } = settings;
  const given = {
    damping,
    iterations,
    tolerance,
    links,
    memoryBytes,
    onWarning: (message: string) => terminal.warn(message),
  };
  const options = settings as DiffOptions & Secrets;
  const { out = '.', overwrite, write } = options;
  if (listOf(write).length > 0) await prepareFolder('--out', out);
  if (write?.includes('redirects') && !overwrite && hasForeignRedirects(out))
    throw foreignFile(join(out, REDIRECTS_FILE));
  const [oldName, newName] = line.operands as [string, string];
  return reading(oldName, given, (old) =>
    reading(newName, given, (now) => compare(old, now, options, terminal), options.verify ? 'write' : undefined),
  );
}

async function pair(old: State, now: State, options: DiffOptions & Secrets, terminal: Terminal): Promise<Pairing> {
  const map = new UrlMap(listOf(options.map).map((text) => parsePrefixes(text)!));
  const [before, after] = [
    await Side.of(old, now.options, options.exclude),
    await Side.of(now, now.options, options.exclude),
  ];
  if (options.verify) {
    const { header, cookies, proxy } = options;
    terminal.showProgress(() => ({ line: `Verified ${counted(after.moves.size, 'URL')}`, fields: { event: 'step' } }));
    await verify([old, now], [before, after], map, { header, cookies, proxy }).finally(() => terminal.endProgress());
    await saveMoves(now.store.sql, [...after.moves.values()]);
    const others = `Other answers are those in ${after.name}; if the site has changed since, run: crawlrank recrawl ${after.name} --all`;
    terminal.say(`Requested ${counted(after.moves.size, 'URL')}.`, ...(now.options.folders?.length ? [] : [others]));
  }
  return Pairing.of(before, after, map);
}

/** Prints the rows, and returns the first of each change. It goes on when the reader has left, since the exit status depends on all. */
async function print(comparison: Comparison): Promise<Map<Change, ChangeRow[]>> {
  const firsts = new Map<Change, ChangeRow[]>();
  await printData(csvLine(COLUMNS));
  for await (const rows of comparison.batches()) {
    for (const row of rows) if (listAt(firsts, row[1]).length < ROWS_SHOWN) firsts.get(row[1])!.push(row);
    if (rows.length > 0) await printData(rows.map(csvLine).join(''));
  }
  return firsts;
}

async function writeFiles(
  compared: Omit<Compared, 'proposals'>,
  options: DiffOptions,
  terminal: Terminal,
): Promise<void> {
  const { out = '.', overwrite = false, write = [] } = options;
  const { paths = [], proposals } = write.includes('redirects')
    ? await writeRedirects(compared.pairing, out, overwrite)
    : {};
  if (proposals)
    terminal.say(
      `A new page fits ${formatCount(proposals.filter(({ now }) => now >= 0).length)} of ${counted(proposals.length, 'lost page')}.`,
    );
  if (write.includes('report')) {
    paths.push(join(out, 'report.html'));
    await writePieces(paths.at(-1)!, [comparisonPage({ ...compared, proposals })]);
  }
  if (paths.length > 0) terminal.report({ event: 'files', paths }, `Wrote ${paths.join(', ')}`);
}

async function compare(old: State, now: State, options: DiffOptions & Secrets, terminal: Terminal): Promise<number> {
  const failing = CHANGES.filter((change) => listOf(options.failOn).includes(change));
  const withFacts = checkFacts([old, now], failing, terminal);
  const pairing = await pair(old, now, options, terminal);
  const comparison = new Comparison(pairing, withFacts);
  const rows = await print(comparison);

  const { counts, flow, misled } = comparison;
  const listed = (changes: readonly Change[]): string =>
    changes.flatMap((change) => (counts[change] > 0 ? `${formatCount(counts[change])} ${change}` : [])).join(', ');
  const sizes = `${counted(pairing.before.count, 'page')} before, ${formatCount(pairing.after.count)} after`;
  terminal.say(
    `${sizes}: ${listed(CHANGES) || 'no changes'}`,
    ...(listed(['gone', 'moved', 'bad-move']) ? [flowInWords(flow)] : []),
  );
  const flags = differingFlags(old, now).join(', ');
  const hints = [
    ...hintsFor(pairing, comparison),
    ...(flags ? [`the crawls differ in ${flags}, which can make pages new or gone`] : []),
  ];
  for (const hint of hints) terminal.warn(hint);
  // A check that passes or fails on half a crawl must not hide that, even when quiet.
  const gaps = await gapLines(old, now, pairing);
  for (const gap of gaps) terminal[failing.length > 0 ? 'error' : 'warn'](gap);
  await explaining(`--out ${options.out ?? '.'}`, () =>
    writeFiles(
      { pairing, comparison, rows, caveats: [...new Set([...gaps, ...terminal.warnings])] },
      options,
      terminal,
    ),
  );

  // A bad move is a move, and a page that redirects to other content is gone.
  const failsBadMoves = failing.includes('moved') || (failing.includes('gone') && misled > 0);
  const failed = listed(
    CHANGES.filter((change) => failing.includes(change) || (change === 'bad-move' && failsBadMoves)),
  );
  if (failed) terminal.error(`--fail-on: ${failed}`);
  return failed ? 2 : 0;
}

/** Whether both states have facts. Throws if they have not, and the exit status depends on them. */
function checkFacts(states: State[], failing: Change[], terminal: Terminal): boolean {
  const lacking = states.filter(({ store }) => !store.storedFacts.includes('facts')).map(({ store }) => store.sql);
  if (lacking.length === 0) return true;
  const needed = failing.filter((change) => OF_FACTS.includes(change)).join();
  if (needed)
    throw refusal(lacking[0]!, `it lacks what --fail-on ${needed} needs; crawl into a new state with --audit`);
  const names = [...new Set(lacking.map(({ name }) => name))].join(' and ');
  terminal.warn(
    `${names}: crawled without --audit, so canonical and indexable are not compared, and pages are matched by title and URL alone`,
  );
  return false;
}

function hintsFor({ before, after, map }: Pairing, { counts, unrequested, oldCanonicals }: Comparison): string[] {
  const hasNothingInCommon = before.count > 0 && after.count > 0 && counts.gone === before.count;
  return [
    ...map.unused.map((prefix) => `--map: no page of ${before.name} starts with ${prefix}`),
    hasNothingInCommon && 'the crawls have no page in common; if the site has another address, give --map OLD=NEW',
    unrequested > 0 &&
      !hasNothingInCommon &&
      `${after.name} never asked for ${counted(unrequested, 'gone page')}; ` +
        'to learn whether they redirect, give --verify',
    oldCanonicals > 0 &&
      `the old host is still canonical on ${counted(oldCanonicals, 'page')}; ` +
        'that is right for a staging site, and wrong after a move',
  ].filter((hint) => hint !== false);
}

async function gapLines(old: State, now: State, { before, after }: Pairing): Promise<string[]> {
  const lines: string[] = [];
  for (const [state, side, effect] of [
    [old, before, 'pages listed as new may be old, and gone ones may be missed'],
    [now, after, 'pages listed as gone may still be there, and new ones may be missed'],
  ] as const) {
    const gaps = [...(side.count === 0 ? ['no page'] : []), ...(await gapsOf(state))].join(', ');
    if (gaps) lines.push(`${state.store.sql.name} is partial (${gaps}): ${effect}`);
  }
  return lines;
}
