import { InputError } from '../input-error.js';
import { reading } from '../open-state.js';
import { buildIndex } from '../search/build-index.js';
import { type Hit, searchIn } from '../search/search.js';
import { indexState } from '../store/sql/index-state.js';
import { readCommandLine, type Usage } from './command-line.js';
import { stateOperand } from './operands.js';
import { settingsOf } from './settings.js';
import { printData } from './stdout.js';
import { indexLine } from './summary.js';

const INDEX_USAGE: Usage = {
  command: 'index',
  operands: 'STATE [options]',
  description: 'Builds or updates the search index from the kept pages of a state, without fetching.',
};

const SEARCH_USAGE: Usage = {
  command: 'search',
  operands: 'STATE WORD... [options]',
  description: 'Prints the pages that hold every word, best first. An argument with spaces in it is a phrase.',
  takesDashedOperands: true,
};

export async function indexCommand(args: readonly string[]): Promise<number> {
  const line = await readCommandLine(INDEX_USAGE, args);
  const { settings, terminal } = settingsOf(line);
  const { threads, onWarning, meter } = settings;
  terminal.say(
    indexLine(await buildIndex(stateOperand('index', line.operands), { threads, onWarning }), meter.elapsedMs),
  );
  return 0;
}

function hitLines({ url, title, score, snippet }: Hit): string {
  return `${url}\n  ${score.toPrecision(3)}  ${title}\n  ${snippet}\n`;
}

export async function searchCommand(args: readonly string[]): Promise<number> {
  const line = await readCommandLine(SEARCH_USAGE, args);
  const { settings, terminal } = settingsOf(line);
  const [state, ...words] = line.operands;
  if (state === undefined || words.length === 0) {
    throw new InputError('search: expected a state and words, as in crawlrank search crawl.db river bank');
  }
  const hits = await reading(state, {}, async ({ store: { sql } }) => {
    const found = await searchIn(sql, words, { limit: settings.limit });
    if ((await indexState(sql.query)) === 'partial')
      terminal.warn(`the index is behind the crawl; to update it, run: crawlrank index ${sql.name}`);
    return found;
  });
  if (hits.length === 0) terminal.say('No page holds every word.');
  await printData(settings.json ? `${JSON.stringify(hits, null, 2)}\n` : hits.map(hitLines).join('\n'));
  return 0;
}
