import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { chance } from '../generated-web.js';
import { countLines, expectCount, interleaved, measureCrawlrank, median, withScratch } from '../measure.js';
import type { Scenario } from '../scenario.js';

const NODES = 1_000_000;
const EDGES_A_NODE = 10;

function* edgeLines(seed: number): Generator<string> {
  const name = (node: number): string => `https://site${node % 1000}.test/page/${node}`;
  for (let node = 0; node < NODES; node++) {
    const targets = Array.from({ length: EDGES_A_NODE }, (_, at) => Math.floor(chance(seed, node, at) ** 2 * NODES));
    yield targets.map((target) => `${name(node)},${name(target)}\n`).join('');
  }
}

/** `crawlrank rank` on ten million edges between URLs. */
export const rank: Scenario = ({ runs, web }) =>
  withScratch(async (cwd) => {
    await pipeline(edgeLines(web.seed), createWriteStream(join(cwd, 'edges.csv')));
    const [usages] = await interleaved(runs, [
      async () => {
        const usage = await measureCrawlrank(['rank', 'edges.csv'], { cwd });
        expectCount('nodes ranked', await countLines(join(cwd, 'stdout'), /^https:/), NODES);
        return usage;
      },
    ]);
    const seconds = median(usages!.map((usage) => usage.seconds));
    const peakMb = median(usages!.map((usage) => usage.peakMb));
    return [{ name: 'crawlrank rank', nodes: NODES, edges: NODES * EDGES_A_NODE, seconds, peakMb }];
  });
