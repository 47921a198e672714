import { buildIndex } from '../../products/search/build-index.js';
import type { CommandLine, Usage } from '../command-line.js';
import { stateOperand } from '../operands.js';
import { settingsOf } from '../settings.js';
import { indexLine } from '../summary.js';

export const usage: Usage = {
  operands: 'STATE [options]',
  description: 'Builds or updates the search index from the kept pages of a state, without fetching.',
};

export async function run(line: CommandLine): Promise<number> {
  const { settings, terminal, context } = settingsOf(line);
  const { content, drop, threads, onWarning } = settings;
  terminal.say(
    indexLine(
      await buildIndex(stateOperand('index', line.operands), { content, drop, threads, onWarning }),
      context.meter.elapsedMs,
    ),
  );
  return 0;
}
