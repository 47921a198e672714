import { InputError } from '../../core/input-error.js';
import { finishedState } from '../../crawl/finished/finished-crawl.js';
import { readFromState, readFromWeb } from '../../products/markdown/read.js';
import { reading } from '../../store/open-state.js';
import type { CommandLine, Usage } from '../command-line.js';
import { settingsOf } from '../settings.js';
import { printText } from '../stdout.js';

export const usage: Usage = {
  operands: 'URL[#SECTION] [options]',
  description: 'Prints a page, or one section of it, as Markdown. With --state it makes no request. It writes no file.',
  common: ['state', 'content', 'drop', 'render'],
};

export async function run(line: CommandLine): Promise<number> {
  if (line.operands.length !== 1)
    throw new InputError('read: expected one URL, as in crawlrank read example.com/docs/#install');
  const url = line.operands[0]!;
  const { settings, terminal } = settingsOf(line);
  const { markdown, incomplete } = await (settings.state === undefined
    ? readFromWeb(url, settings)
    : reading(settings.state, settings, async ({ store, options }) =>
        readFromState(await finishedState(store, options), url),
      ));
  terminal.endProgress();
  if (incomplete) terminal.warn('the page was rendered only in part');
  if (markdown === '') terminal.warn('the page has no text');
  await printText(markdown && `${markdown}\n`);
  return 0;
}
