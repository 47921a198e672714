import { InputError } from '../../core/input-error.js';
import { type Answer, askIn } from '../../products/search/ask.js';
import { indexWarning } from '../../products/search/search.js';
import { reading } from '../../store/open-state.js';
import type { CommandLine, Usage } from '../command-line.js';
import { settingsOf } from '../settings.js';
import { printData, printText } from '../stdout.js';

export const usage: Usage = {
  operands: 'STATE QUESTION [options]',
  description: 'Prints the sections that best answer a question in plain words, one for each page.',
  takesDashedOperands: true,
};

function answerText({ url, title, headings, text, score }: Answer): string {
  return `${url}\n${score.toPrecision(3)}  ${headings.join(' > ') || title}\n\n${text.replace(/^(?=.)/gm, '    ')}\n`;
}

export async function run(line: CommandLine): Promise<number> {
  const { settings, terminal } = settingsOf(line);
  const [state, ...words] = line.operands;
  if (state === undefined || words.join('').trim() === '')
    throw new InputError('ask: expected a state and a question, as in crawlrank ask crawl.db "how do I log in?"');
  const answers = await reading(state, {}, async ({ store: { sql } }) => {
    const found = await askIn(sql, words.join(' '), { limit: settings.limit });
    const warning = await indexWarning(sql);
    if (warning) terminal.warn(warning);
    return found;
  });
  if (answers.length === 0) terminal.say('No section has any word of the question.');
  await (settings.json
    ? printData(`${JSON.stringify(answers, null, 2)}\n`)
    : printText(answers.map(answerText).join('\n')));
  return 0;
}
