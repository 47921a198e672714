import { counted, formatCount } from '../../core/format.js';
import { InputError } from '../../core/input-error.js';
import { listOf } from '../../core/options/rules.js';
import { differingFlags, gapsOf } from '../../products/diff/caveats.js';
import { COLUMNS, Comparison } from '../../products/diff/comparison.js';
import { CHANGES, type Change, type DiffOptions } from '../../products/diff/options.js';
import { Pairing } from '../../products/diff/pairing.js';
import { Side, type State } from '../../products/diff/side.js';
import { parsePrefixes, UrlMap } from '../../products/diff/url-map.js';
import { csvLine } from '../../sinks/csv-line.js';
import { reading } from '../../store/open-state.js';
import { refusal } from '../../store/state-name.js';
import type { CommandLine, Usage } from '../command-line.js';
import { printData } from '../stdout.js';
import { Terminal } from '../terminal.js';

export const usage: Usage = {
  operands: 'OLD NEW [options]',
  description:
    'Compares two states, and prints url,change,before,after,pagerank rows, the most rank first. ' +
    'Both are ranked with the options of NEW, whatever default is shown below.',
};

const OF_FACTS: Change[] = ['canonical', 'indexable'];

export async function run(line: CommandLine): Promise<number> {
  if (line.operands.length !== 2) throw new InputError('diff: expected two states, as in crawlrank diff old.db new.db');
  const settings = { ...line.configured, ...line.given };
  const terminal = new Terminal(settings.quiet);
  // A config file may hold a crawl's options too, which must not hide those that the states were crawled with.
  const { damping, iterations, tolerance } = settings;
  const given = { damping, iterations, tolerance, onWarning: (message: string) => terminal.warn(message) };
  const [oldName, newName] = line.operands as [string, string];
  return reading(oldName, given, (old) =>
    reading(newName, given, (now) => compare(old, now, settings as DiffOptions, terminal)),
  );
}

async function compare(old: State, now: State, options: DiffOptions, terminal: Terminal): Promise<number> {
  const failing = CHANGES.filter((change) => listOf(options.failOn).includes(change));
  const withFacts = checkFacts([old, now], failing, terminal);
  const map = new UrlMap(listOf(options.map).map((text) => parsePrefixes(text)!));
  const pairing = await Pairing.of(await Side.of(old, now.options), await Side.of(now, now.options), map);
  const comparison = new Comparison(pairing, withFacts);

  // The comparison goes on when the reader has left, since the exit status depends on all of it.
  await printData(csvLine(COLUMNS));
  for await (const rows of comparison.batches()) if (rows.length > 0) await printData(rows.map(csvLine).join(''));

  const { counts } = comparison;
  const listed = (changes: readonly Change[]): string =>
    changes.flatMap((change) => (counts[change] > 0 ? `${formatCount(counts[change])} ${change}` : [])).join(', ');
  const sizes = `${counted(pairing.before.count, 'page')} before, ${formatCount(pairing.after.count)} after`;
  terminal.say(`${sizes}: ${listed(CHANGES) || 'no changes'}`);
  for (const hint of hintsFor(pairing, comparison)) terminal.warn(hint);
  const flags = differingFlags(old, now).join(', ');
  if (flags) terminal.warn(`the crawls differ in ${flags}, which can make pages new or gone`);
  // A check that passes or fails on half a crawl must not hide that, even when quiet.
  for (const gap of await gapLines(old, now, pairing)) terminal[failing.length > 0 ? 'error' : 'warn'](gap);
  if (!listed(failing)) return 0;
  terminal.error(`--fail-on: ${listed(failing)}`);
  return 2;
}

/** Whether both states have facts. Throws if they have not, and the exit status depends on them. */
function checkFacts(states: State[], failing: Change[], terminal: Terminal): boolean {
  const lacking = states.filter(({ store }) => !store.storedFacts.includes('facts')).map(({ store }) => store.sql);
  if (lacking.length === 0) return true;
  const needed = failing.filter((change) => OF_FACTS.includes(change)).join();
  if (needed)
    throw refusal(lacking[0]!, `it lacks what --fail-on ${needed} needs; crawl into a new state with --audit`);
  const names = [...new Set(lacking.map(({ name }) => name))].join(' and ');
  terminal.warn(`${names}: crawled without --audit, so canonical and indexable are not compared`);
  return false;
}

function hintsFor({ before, after, map }: Pairing, { counts, unrequested, oldCanonicals }: Comparison): string[] {
  const hasNothingInCommon = before.count > 0 && after.count > 0 && counts.gone === before.count;
  return [
    ...map.unused.map((prefix) => `--map: no page of ${before.store.sql.name} starts with ${prefix}`),
    hasNothingInCommon && 'the crawls have no page in common; if the site has another address, give --map OLD=NEW',
    unrequested > 0 &&
      !hasNothingInCommon &&
      `${after.store.sql.name} never asked for ${counted(unrequested, 'gone page')}; ` +
        'to learn whether they redirect, add their URLs to that crawl with --seeds',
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
