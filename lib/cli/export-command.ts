import { reading } from '../open-state.js';
import { namesOnlyAuditFiles } from '../output/outputs.js';
import { checkStoredFacts } from '../output/write-results.js';
import { rankState } from '../results/ranked-crawl.js';
import { readCommandLine, type Usage } from './command-line.js';
import { conclude } from './conclude.js';
import { stateOperand } from './operands.js';
import { prepareFiles, settingsOf } from './settings.js';

const USAGE: Usage = {
  command: 'export',
  operands: 'STATE [options]',
  description: 'Writes the files of a stored crawl without fetching. The crawl may still be running.',
};

export async function exportCommand(args: readonly string[]): Promise<number> {
  const line = await readCommandLine(USAGE, args);
  const { settings: given, terminal } = settingsOf(line, { save: undefined, cache: undefined, index: false });
  given.writesOnlyNamed = namesOnlyAuditFiles(given.write);
  return reading(stateOperand('export', line.operands), given, async ({ store, options: settings }) => {
    checkStoredFacts(store, given);
    await prepareFiles(settings);
    const crawl = await settings.meter.time('rank', () => rankState(store, settings, given));
    return conclude(crawl, settings, terminal);
  });
}
