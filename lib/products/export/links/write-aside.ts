import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { writeAtomically } from '../../../core/files/atomic-file.js';
import { libFile } from '../../../core/files/package-files.js';
import type { FinishedCrawl } from '../../../crawl/finished/finished-crawl.js';
import { writeTable } from '../../../sinks/table.js';
import { linkBatches, linksTable } from './table.js';

/** Fewer are written sooner than a thread starts. */
const LEAST_LINKS_FOR_A_THREAD = 50_000;
/** The links that the thread may be behind by. They take about 50 bytes each. */
const MOST_LINKS_WAITING = 500_000;

/** Writes `links.csv`, on another thread if it is large. Calls `onFree` when that thread needs nothing more from this one. */
export async function writeLinks(crawl: FinishedCrawl, path: string, onFree: () => void): Promise<void> {
  if (crawl.graph.linkCount < LEAST_LINKS_FOR_A_THREAD || availableParallelism() === 1)
    return writeTable(await linksTable(crawl), path);
  const { columns, batches } = await linkBatches(crawl);
  await writeAtomically(path, async (file, descriptor) => {
    const workerData = { descriptor, columns };
    const thread = new Worker(libFile('products/export/links/thread.js'), { workerData, execArgv: [] });
    const sizes: number[] = [];
    let waiting = 0;
    thread.on('message', () => (waiting -= sizes.shift()!));
    async function feed(): Promise<void> {
      for await (const batch of batches) {
        thread.postMessage(batch);
        sizes.push(batch.pages.reduce((sum, [targets]) => sum + targets.length, 0));
        waiting += sizes.at(-1)!;
        while (waiting > MOST_LINKS_WAITING) await once(thread, 'message');
      }
      thread.postMessage(null);
      onFree();
    }
    try {
      await Promise.all([once(thread, 'exit'), feed()]);
    } finally {
      // The file is closed next, and its descriptor may then stand for another.
      await thread.terminate();
    }
    file.end();
  });
}
