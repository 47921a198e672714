import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { chance } from '../../lib/products/bench/generated-web.js';
import { unpacked } from '../debian.js';
import {
  countLines,
  expectCount,
  interleaved,
  measureCrawlrank,
  measureProgram,
  median,
  speedRatio,
  type Usage,
  withScratch,
} from '../measure.js';
import type { Scenario } from '../scenario.js';

const NODES = 1_000_000;
const EDGES_A_NODE = 10;
const SCALE = 20;
const IGRAPH = fileURLToPath(new URL('../../../bench/peers/rank-igraph.py', import.meta.url));

function* edgeLines(seed: number, nodes: number): Generator<string> {
  const name = (node: number): string => `https://site${node % 1000}.test/page/${node}`;
  for (let first = 0; first < nodes; first += 1000) {
    let lines = '';
    for (let node = first; node < first + 1000; node++)
      for (let at = 0; at < EDGES_A_NODE; at++)
        lines += `${name(node)},${name(Math.floor(chance(seed, node, at) ** 2 * nodes))}\n`;
    yield lines;
  }
}

/** Writes the edges of so many nodes, and gives what checks that a run has ranked them all. */
async function edgeFile(
  cwd: string,
  seed: number,
  nodes: number,
): Promise<[file: string, (usage: Usage) => Promise<Usage>]> {
  const file = `${nodes}.csv`;
  await pipeline(edgeLines(seed, nodes), createWriteStream(join(cwd, file), { flush: true }));
  async function checked(usage: Usage): Promise<Usage> {
    expectCount('nodes ranked', await countLines(join(cwd, 'stdout'), /^https:/), nodes);
    return usage;
  }
  return [file, checked];
}

function figures(name: string, runs: Usage[]): Record<string, string | number> {
  return { name, seconds: median(runs.map((it) => it.seconds)), peakMb: median(runs.map((it) => it.peakMb)) };
}

/** Ten million edges between URLs, from CSV to sorted output, against igraph. With little memory the bytes have to be the same. */
export const rank: Scenario = ({ runs, web }) =>
  withScratch(async (cwd) => {
    const [file, checked] = await edgeFile(cwd, web.seed, NODES);
    const outputs = new Set<string>();
    const ours =
      (...flags: string[]) =>
      async (): Promise<Usage> => {
        const usage = await measureCrawlrank(['rank', file, ...flags], { cwd }).then(checked);
        const hash = createHash('sha256');
        await pipeline(createReadStream(join(cwd, 'stdout')), hash);
        expectCount('different outputs', outputs.add(hash.digest('hex')).size, 1);
        return usage;
      };
    const igraph = (): Promise<Usage> =>
      measureProgram(unpacked('usr/bin/time'), [process.env.PYTHON ?? 'python3', IGRAPH, file], { cwd }).then(checked);
    const results = await interleaved(runs, [igraph, ours(), ours('--memory', '256MB')]);
    return ['igraph', 'crawlrank', '--memory 256MB'].map((name, at) => ({
      ...figures(name, results[at]!),
      ratioToIgraph: speedRatio(results[at]!, results[0]!),
    }));
  });

/** Twenty times those edges in 2 GB. They take 18 GB of disk. */
export const rankScale: Scenario = ({ runs, web }) =>
  withScratch(async (cwd) => {
    const files = [await edgeFile(cwd, web.seed, NODES), await edgeFile(cwd, web.seed, SCALE * NODES)];
    const results = await interleaved(
      runs,
      files.map(
        ([file, checked]) =>
          () =>
            measureCrawlrank(['rank', file, '--memory', '2GB'], { cwd }).then(checked),
      ),
    );
    return ['10 million edges', '200 million edges'].map((name, at) => ({
      ...figures(name, results[at]!),
      timesAsLong: speedRatio(results[0]!, results[at]!),
    }));
  });
