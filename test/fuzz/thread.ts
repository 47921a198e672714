// Fuzzes on a thread of its own, so that a case which never ends can be named and stopped.
import { parentPort, workerData } from 'node:worker_threads';
import { htmlFiles } from '../../bench/debian.js';
import { checkGrowth, checkResult, inputOf } from './cases.js';
import { pageTarget } from './page-target.js';
import { TARGETS } from './targets.js';

export interface FuzzSettings {
  firstSeed: number;
  durationMs: number;
  /** The place of the target, and the seed, of the case that is running. */
  current: Int32Array;
}

export interface FuzzCounts {
  name: string;
  cases: number;
  growthCases: number;
  slowInParse5: number;
  findings: number;
}

const TURN_MS = 500;
const CASES_A_GROWTH_CASE = 8;
const REAL_PAGE_BYTES = 64 * 1024;
const FINDINGS_SHOWN = 3;

const { firstSeed, durationMs, current } = workerData as FuzzSettings;
const corpora = [htmlFiles('jdk'), htmlFiles('postgresql')];
const realPages = pageTarget('real pages', (random) =>
  random.pick(random.pick(corpora)).read().toString('latin1', 0, REAL_PAGE_BYTES),
);
const targets = [...TARGETS, realPages];
const counts = targets.map(
  ({ name }): FuzzCounts => ({ name, cases: 0, growthCases: 0, slowInParse5: 0, findings: 0 }),
);
parentPort!.postMessage(counts);

for (const end = performance.now() + durationMs; performance.now() < end; ) {
  for (const [place, target] of targets.entries()) {
    const count = counts[place]!;
    // Pages have most ways to go wrong.
    const turnEnd = performance.now() + TURN_MS * (target.readByDependency ? 4 : 1);
    while (performance.now() < turnEnd) {
      const seed = firstSeed + count.cases++;
      current.set([place, seed]);
      try {
        const input = await inputOf(target, seed);
        await checkResult(target, input, seed);
        if (count.cases % CASES_A_GROWTH_CASE > 0) continue;
        count.growthCases++;
        count.slowInParse5 += Number(await checkGrowth(target, input, seed));
      } catch (error) {
        if (count.findings++ < FINDINGS_SHOWN) console.error(`${target.name}, seed ${seed}: ${(error as Error).stack}`);
      }
      // Streams end on later turns of the event loop, and would pile up.
      await new Promise(setImmediate);
    }
  }
}
parentPort!.postMessage(counts);
