import { reading } from '../open-state.js';
import { namesOnlyAuditFiles } from '../output/outputs.js';
import { checkStoredFacts } from '../output/write-results.js';
import { rankState } from '../results/ranked-crawl.js';
import { rankedPages } from '../results/ranked-pages.js';
import { checkKept } from '../results/kept-fields.js';
import { readCommandLine, type Usage } from './command-line.js';
import { conclude } from './conclude.js';
import { stateOperand } from './operands.js';
import { prepareFiles, settingsOf } from './settings.js';
import { printData } from './stdout.js';

const USAGE: Usage = {
  command: 'export',
  operands: 'STATE [options]',
  description:
    'Writes the files of a stored crawl, or prints its pages, without fetching. The crawl may still be running.',
};

export async function exportCommand(args: readonly string[]): Promise<number> {
  const line = await readCommandLine(USAGE, args);
  const { settings: given, terminal } = settingsOf(line, {
    state: undefined,
    save: undefined,
    cache: undefined,
    index: false,
  });
  // Output for a pipe should leave nothing in the current folder.
  const onlyPrints = given.ndjson && (line.given.out ?? line.configured.out ?? given.write) === undefined;
  given.writesOnlyNamed = onlyPrints || namesOnlyAuditFiles(given.write);
  return reading(stateOperand('export', line.operands), given, async ({ store, options: settings }) => {
    checkStoredFacts(store, given);
    if (settings.ndjson) await checkKept(store, settings);
    const files = onlyPrints ? { ...settings, extract: undefined } : settings;
    await prepareFiles(files);
    const crawl = await settings.meter.time('rank', () => rankState(store, settings, given));
    if (settings.ndjson) {
      for await (const page of rankedPages(store, crawl.pages, settings)) {
        if (!(await printData(`${JSON.stringify(page)}\n`))) break;
      }
    }
    return conclude(crawl, files, terminal);
  });
}
