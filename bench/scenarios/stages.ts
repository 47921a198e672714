import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Page, Visit } from '../../lib/core/records.js';
import { csvSink, extractLinks, fetchPages, frontier, linkGraph, pageRank, readSeeds } from '../../lib/index.js';
import { startGeneratedWeb } from '../../lib/products/bench/start-web.js';
import { expectCount, median, withScratch } from '../measure.js';
import type { Scenario } from '../scenario.js';

/** Runs streams into a sink, and returns how many records reached it. */
async function drain<T>(streams: NodeJS.ReadableStream[], each?: (record: T) => void): Promise<number> {
  let count = 0;
  const sink = new Writable({
    objectMode: true,
    write(record: T, _encoding, done) {
      count++;
      each?.(record);
      done();
    },
  });
  await pipeline([...streams, sink]);
  return count;
}

export const STAGES = [
  'readSeeds',
  'frontier',
  'fetchPages',
  'extractLinks',
  'linkGraph',
  'pageRank',
  'csvSink',
] as const;

/** Times stages one at a time, in this process, each on input from the generated web that was prepared beforehand. */
export function stagesScenario(names: readonly (typeof STAGES)[number][]): Scenario {
  return async ({ runs, web: settings }) => {
    const { web, resolve, seed, stop } = await startGeneratedWeb({ ...settings, errors: 0 });
    const urls = Array.from({ length: settings.pages }, (_, at) => web.urlOf(at));
    const answers = urls.map((url, at) => ({ url, body: Buffer.from(web.html(at)) }));
    const pages = new Map<string, Page>();
    await drain([Readable.from(answers), extractLinks()], (page: Page) => pages.set(page.url, page));
    const graph = linkGraph();
    await pipeline(pages.values(), graph);
    const ranks = await pageRank(graph).toArray();
    const list = Buffer.from([...pages.keys()].join('\n'));

    const stages: Record<(typeof STAGES)[number], () => Promise<number>> = {
      readSeeds: () => drain([readSeeds([list])]),
      frontier: () =>
        drain([frontier([seed], { scope: 'all', ignoreRobots: true })], (visit: Visit) => {
          void visit.lease.settle({ links: pages.get(visit.url)!.links });
        }),
      fetchPages: () => drain([Readable.from(urls), fetchPages({ resolve })]),
      extractLinks: () => drain([Readable.from(answers), extractLinks()]),
      async linkGraph() {
        const fresh = linkGraph();
        await pipeline(pages.values(), fresh);
        return fresh.links.pageIds.length;
      },
      pageRank: () => drain([pageRank(graph)]),
      csvSink: () =>
        withScratch((folder) => pipeline(ranks, csvSink(join(folder, 'ranks.csv'))).then(() => ranks.length)),
    };

    try {
      const figures = [];
      for (const name of names) {
        const seconds = [];
        for (let run = 0; run < runs; run++) {
          const start = performance.now();
          expectCount(`records through ${name}`, await stages[name](), settings.pages);
          seconds.push((performance.now() - start) / 1000);
        }
        figures.push({
          name,
          pages: settings.pages,
          seconds: median(seconds),
          pagesPerSecond: settings.pages / median(seconds),
        });
      }
      return figures;
    } finally {
      stop();
    }
  };
}
