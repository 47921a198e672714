import { reading } from '../open-state.js';
import { rankCrawl, storedGraph } from '../results/ranked-crawl.js';
import { readCommandLine, type Usage } from './command-line.js';
import { conclude } from './conclude.js';
import { flagsWhere } from './flags.js';
import { stateOperand } from './operands.js';
import { prepareFolders, settingsOf } from './settings.js';

const SETTINGS = new Set('damping iterations tolerance groupBy out write failOnBroken quiet config'.split(' '));

const USAGE: Usage = {
  name: 'crawlrank export',
  operands: 'STATE [options]',
  description: 'Writes the files of a stored crawl without fetching. The crawl may still be running.',
  flags: flagsWhere((setting) => SETTINGS.has(setting)),
};

export async function exportCommand(args: readonly string[]): Promise<number> {
  const line = await readCommandLine(USAGE, args);
  const { settings: given, terminal } = settingsOf(line, { save: undefined, cache: undefined, index: false });
  return reading(stateOperand('export', line.operands), given, async ({ store, options: settings }) => {
    await prepareFolders(settings);
    const crawl = await settings.meter.time('rank', async () => rankCrawl(await storedGraph(store), store, settings));
    return conclude(crawl, settings, terminal);
  });
}
