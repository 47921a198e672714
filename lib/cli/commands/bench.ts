import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { counted, formatCount } from '../../core/format.js';
import { InputError } from '../../core/input-error.js';
import { causeInWords } from '../../crawl/finished/verdict.js';
import { withFolders } from '../../frontier/seeds/folder-seeds.js';
import { adviceOn } from '../../products/bench/advice.js';
import { DEFAULT_WEB } from '../../products/bench/generated-web.js';
import { stageMaker } from '../../products/bench/load-stage.js';
import { type Figures, measured } from '../../products/bench/measure.js';
import { startGeneratedWeb } from '../../products/bench/start-web.js';
import { withScratchState } from '../../store/open-state.js';
import type { CommandLine, Usage } from '../command-line.js';
import { Interruption } from '../interruption.js';
import { settingsOf } from '../settings.js';
import { printData } from '../stdout.js';

const WEB = { ...DEFAULT_WEB, pages: 10_000 };
/** Somebody's server bears the load. */
const MOST_PAGES_OF_A_SITE = 1000;

export const usage: Usage = {
  operands: '[URL] [options]',
  description:
    `Crawls up to ${MOST_PAGES_OF_A_SITE} pages from the URL, or a generated web on this machine, and says how fast that was and what limits it. ` +
    'It keeps to robots.txt and the pace, and leaves no file. With --state it measures a new state beside that one.',
  common: 'stage runs json max-pages host-concurrency state write'.split(' '),
};

function linesOf({ pages, pagesPerSecond, cpuMsPerPage, peakMb, stages }: Figures): string[] {
  const row = (...[name, ...cells]: string[]): string =>
    name!.padEnd(10) + cells.map((cell) => cell.padStart(14)).join('');
  return [
    `${counted(pages, 'page')} at ${formatCount(pagesPerSecond)} a second, with ${cpuMsPerPage} ms of CPU each, in ${formatCount(peakMb)} MB`,
    '',
    row('Stage', 'Time', 'Kept waiting'),
    ...stages.map(({ name, ms, waitedMs }) => row(name, `${formatCount(ms)} ms`, `${formatCount(waitedMs)} ms`)),
    '',
  ];
}

export async function run(line: CommandLine): Promise<number> {
  const { settings, terminal } = settingsOf(line, { ndjson: true });
  const makeStage = settings.stage === undefined ? undefined : await stageMaker(settings.stage);
  const web = line.operands.length === 0 ? await startGeneratedWeb(WEB) : null;
  const interruption = new Interruption(terminal, 'Stopping.');
  const runs: Figures[] = [];
  try {
    const own = web
      ? { scope: 'all' as const, ...settings, resolve: web.resolve, proxy: '' }
      : { maxPages: MOST_PAGES_OF_A_SITE, ...settings };
    const [seeds, options] = withFolders(web ? [web.seed] : line.operands, {
      ...own,
      stopSignal: interruption.signal,
      onProgress: undefined,
    });
    while (runs.length < (settings.runs ?? 1) && !interruption.signal.aborted) {
      const [out, stage] = [await mkdtemp(join(tmpdir(), 'crawlrank-bench-')), await makeStage?.()];
      const result = await withScratchState(settings.state, (state) =>
        measured(seeds, { ...options, out, state }, stage),
      ).finally(() => rm(out, { recursive: true }));
      if (result && 'bottleneck' in result) runs.push(result);
      else if (!interruption.signal.aborted)
        throw new InputError(`no page was crawled${result ? `: ${result.url}: ${causeInWords(result)}` : ''}`);
    }
  } finally {
    web?.stop();
  }
  if (interruption.signal.aborted) return interruption.exitStatus!;
  const median = runs.sort((a, b) => a.pagesPerSecond - b.pagesPerSecond)[Math.floor(runs.length / 2)]!;
  await printData(
    `${settings.json ? JSON.stringify(median, null, 2) : [...linesOf(median), adviceOn(median.bottleneck, settings)].join('\n')}\n`,
  );
  return 0;
}
