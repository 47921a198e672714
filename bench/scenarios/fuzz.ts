import { Worker } from 'node:worker_threads';
import type { FuzzCounts, FuzzSettings } from '../../test/fuzz/thread.js';
import { unpacked } from '../debian.js';
import type { Scenario } from '../scenario.js';

const STUCK_MS = 120_000;
const CASES_A_SEED = 10_000_000;

/** Fuzzes every parser, a minute for each of `runs`. A throw, a wrong result or time that outgrows the input fails it. */
export const fuzz: Scenario = async ({ runs, web }) => {
  unpacked('');
  const current = new Int32Array(new SharedArrayBuffer(8));
  const workerData: FuzzSettings = { firstSeed: web.seed * CASES_A_SEED, durationMs: runs * 60_000, current };
  const thread = new Worker(new URL('../../test/fuzz/thread.js', import.meta.url), { workerData });
  let counts: FuzzCounts[] = [];
  let watch: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      const fail = (what: string): void =>
        reject(new Error(`${counts[current[0]!]?.name}, seed ${current[1]}: ${what}`));
      let last = '';
      watch = setInterval(() => (last === current.join() ? fail('never ended') : (last = current.join())), STUCK_MS);
      thread.on('message', (latest: FuzzCounts[]) => (counts = latest));
      thread.on('error', (error) => fail(String(error.stack)));
      thread.on('exit', (status) => (status === 0 ? resolve(null) : fail('was left waiting')));
    });
  } finally {
    clearInterval(watch);
    await thread.terminate();
  }
  const faulty = counts.filter(({ findings }) => findings > 0);
  if (faulty.length > 0)
    throw new Error(faulty.map(({ name, findings }) => `${findings} findings in ${name}`).join(', '));
  return counts.map((count) => ({ ...count }));
};
