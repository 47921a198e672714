import { join } from 'node:path';
import test from 'ava';
import { interleaved, medianRatio, medians } from '../../bench/measure.js';
import { compareCrawls } from '../../bench/scenarios/generated.js';
import { DEFAULT_WEB } from '../../lib/products/bench/generated-web.js';
import { ROOT, start } from '../support/run.js';

test.serial('the harness crawls the generated web and reports it as a table and as JSON', async (t) => {
  const args = 'generated stages --runs 1 --pages 300 --hosts 7 --errors 0.1 --json out.json'.split(' ');
  const run = await start(t, process.execPath, [join(ROOT, 'dist/bench/main.js'), ...args]).done;
  t.is(run.status, 0, run.stderr);
  t.regex(run.stdout, /pagesPerSecond +cpuMsPerPage +peakMb/);
  const { generated, stages } = JSON.parse(run.read('out.json')).scenarios;
  t.true(generated[0].pages > 250 && generated[0].pages < 300);
  t.is(stages.length, 7);
});

test.serial('a run that misses pages fails', async (t) => {
  const short = { name: 'short', web: { ...DEFAULT_WEB, pages: 50 }, flags: ['--max-pages', '49'] };
  await t.throwsAsync(compareCrawls(1, [short]), { message: /49, where 50 were expected/ });
});

test.serial('the demo ranks the generated web', async (t) => {
  const run = await start(t, process.execPath, [join(ROOT, 'dist/bench/demo.js'), '--max-pages', '30']).done;
  t.regex(run.stderr, /Crawled 30 pages[^]*Best domains/);
  t.is(run.status, 0);
});

test('a ratio is taken within each round, so drift between rounds cancels out', async (t) => {
  const rates = [10, 20, 60, 120, 50, 40];
  const run = async () => ({ rate: rates.shift() });
  const [first, second] = await interleaved(3, [run, run]);
  t.deepEqual([medians(first), medians(second)], [{ rate: 50 }, { rate: 40 }]);
  t.is(medianRatio('rate', second, first), 2);
});
