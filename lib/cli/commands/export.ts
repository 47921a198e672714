import { finishedState } from '../../crawl/finished/finished-crawl.js';
import { checkKept } from '../../crawl/finished/kept-fields.js';
import { rankedPages } from '../../crawl/finished/ranked-pages.js';
import { namesOnlyAuditFiles } from '../../products/export/outputs.js';
import { checkStoredFacts } from '../../products/export/write-results.js';
import { reading } from '../../store/open-state.js';
import type { CommandLine, Usage } from '../command-line.js';
import { conclude } from '../conclude.js';
import { stateOperand } from '../operands.js';
import { prepareFiles, settingsOf } from '../settings.js';
import { printData } from '../stdout.js';

export const usage: Usage = {
  operands: 'STATE [options]',
  description:
    'Writes the files of a stored crawl, or prints its pages, without fetching. The crawl may still be running.',
};

export async function run(line: CommandLine): Promise<number> {
  const { settings: given, context } = settingsOf(line, {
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
    const files = onlyPrints ? { ...settings, extract: undefined, item: undefined } : settings;
    await prepareFiles(files, context);
    const crawl = await context.meter.time('rank', () => finishedState(store, files, given));
    if (settings.ndjson) {
      for await (const page of rankedPages(store, crawl.pageRanks, settings)) {
        if (!(await printData(`${JSON.stringify(page)}\n`))) break;
      }
    }
    return conclude(crawl, files, context);
  });
}
