import { InputError } from '../../core/input-error.js';
import { type Hit, searchIn, indexWarning } from '../../products/search/search.js';
import { reading } from '../../store/open-state.js';
import type { CommandLine, Usage } from '../command-line.js';
import { settingsOf } from '../settings.js';
import { printData } from '../stdout.js';

export const usage: Usage = {
  operands: 'STATE WORD... [options]',
  description: 'Prints the pages that hold every word, best first. An argument with spaces in it is a phrase.',
  takesDashedOperands: true,
};

function hitLines({ url, title, score, snippet }: Hit): string {
  return `${url}\n  ${score.toPrecision(3)}  ${title}\n  ${snippet}\n`;
}

export async function run(line: CommandLine): Promise<number> {
  const { settings, terminal } = settingsOf(line);
  const [state, ...words] = line.operands;
  if (state === undefined || words.length === 0) {
    throw new InputError('search: expected a state and words, as in crawlrank search crawl.db river bank');
  }
  const hits = await reading(state, {}, async ({ store: { sql } }) => {
    const found = await searchIn(sql, words, { limit: settings.limit });
    const warning = await indexWarning(sql);
    if (warning) terminal.warn(warning);
    return found;
  });
  if (hits.length === 0) terminal.say('No page holds every word.');
  await printData(settings.json ? `${JSON.stringify(hits, null, 2)}\n` : hits.map(hitLines).join('\n'));
  return 0;
}
