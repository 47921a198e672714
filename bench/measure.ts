import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, mkdtempSync, openSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const CRAWLRANK = fileURLToPath(new URL('../bin/crawlrank.js', import.meta.url));
const USAGE_HOOK = fileURLToPath(new URL('./usage-hook.cjs', import.meta.url));

export interface Usage {
  seconds: number;
  cpuSeconds: number;
  peakMb: number;
  /** The size of `crawl.db`, if the run left one. */
  stateBytes?: number;
}

export interface Launch {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  stdin?: string;
  /** Exit statuses that are no failure. */
  statuses?: number[];
  /** Otherwise `crawl.db` is removed, so that the next run starts afresh. */
  keepsState?: boolean;
}

export async function withScratch<T>(work: (folder: string) => Promise<T>, parent = tmpdir()): Promise<T> {
  const folder = mkdtempSync(join(parent, 'crawlrank-bench-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Times a process that leaves `user system peakKB` in the file `usage` of its folder. Its stdout goes to `stdout`. */
async function measure(
  command: string,
  args: string[],
  { cwd, env, stdin, statuses = [0], keepsState }: Launch,
): Promise<Usage> {
  const stdio = [stdin ? openSync(stdin, 'r') : ('ignore' as const), openSync(join(cwd, 'stdout'), 'w'), 2];
  // Node parses that variable's certificates before it runs any code, whether or not the crawl needs them.
  const start = performance.now();
  const [status] = (await once(
    spawn(command, args, { cwd, env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env }, stdio }),
    'exit',
  )) as [number];
  const seconds = (performance.now() - start) / 1000;
  if (!statuses.includes(status)) throw new Error(`${args.join(' ')} exited with ${status}`);
  const [user, system, peakKb] = readFileSync(join(cwd, 'usage'), 'utf8').trim().split(/\s+/).slice(-3).map(Number);
  const stateBytes = statSync(join(cwd, 'crawl.db'), { throwIfNoEntry: false })?.size;
  if (!keepsState) rmSync(join(cwd, 'crawl.db'), { force: true });
  return { seconds, cpuSeconds: user! + system!, peakMb: peakKb! / 1024, stateBytes };
}

/** Runs the real command. Node reports its own usage, so this needs no other program. */
export function measureCrawlrank(args: string[], launch: Launch, script = CRAWLRANK): Promise<Usage> {
  return measure(process.execPath, ['--require', USAGE_HOOK, script, ...args, '--quiet'], launch);
}

export function measureProgram(gnuTime: string, command: string[], launch: Launch): Promise<Usage> {
  return measure(gnuTime, ['-f', '%U %S %M', '-o', 'usage', ...command], launch);
}

export async function countLines(path: string, pattern: RegExp): Promise<number> {
  let count = 0;
  for await (const line of createInterface(createReadStream(path))) count += Number(pattern.test(line));
  return count;
}

/** The pages in the `pages.csv` of a folder. */
export function pagesWritten(folder: string): Promise<number> {
  return countLines(join(folder, 'pages.csv'), /,ok,2\d\d,/);
}

export function expectCount(what: string, found: number, expected: number): void {
  if (found !== expected) throw new Error(`${what}: ${found}, where ${expected} were expected`);
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/** The median of each figure of the runs. */
export function medians<Key extends string>(runs: readonly Record<Key, number>[]): Record<Key, number> {
  const keys = Object.keys(runs[0]!) as Key[];
  return Object.fromEntries(keys.map((key) => [key, median(runs.map((run) => run[key]))])) as Record<Key, number>;
}

/** A figure of `runs` over that of `others`. It is taken within each round, so that the machine's drift cancels out. */
export function medianRatio<Key extends string>(
  key: Key,
  runs: readonly Record<NoInfer<Key>, number>[],
  others: readonly Record<NoInfer<Key>, number>[],
): number {
  return median(runs.map((run, round) => run[key] / others[round]![key]));
}

/** Runs the contenders in turn, round after round, so that a slow spell of the machine hits them all. */
export async function interleaved<T>(rounds: number, contenders: (() => Promise<T>)[]): Promise<T[][]> {
  const results = contenders.map((): T[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, run] of contenders.entries()) results[at]!.push(await run());
  }
  return results;
}

/** The figures of a crawl's runs, as medians. */
export function crawlFigures(name: string, pages: number, runs: readonly Usage[]): Record<string, string | number> {
  const seconds = median(runs.map((run) => run.seconds));
  return {
    name,
    pages,
    seconds,
    pagesPerSecond: pages / seconds,
    cpuMsPerPage: (median(runs.map((run) => run.cpuSeconds)) * 1000) / pages,
    peakMb: median(runs.map((run) => run.peakMb)),
    ...(runs[0]!.stateBytes && { diskBytesPerPage: runs[0]!.stateBytes / pages }),
  };
}

/** How many times as fast `runs` were as `others`: the median over the rounds. */
export function speedRatio(runs: readonly Pick<Usage, 'seconds'>[], others: readonly Pick<Usage, 'seconds'>[]): number {
  return medianRatio('seconds', others, runs);
}
