import { join } from 'node:path';
import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { chain, many } from 'stream-chain';
import type { Meter } from '../meter.js';
import { writeAtomically } from '../output/atomic-file.js';
import { csvSink } from '../output/csv-sink.js';
import type { OutputFile } from './output-files.js';
import type { RankedCrawl } from './ranked-crawl.js';
import { statsOf } from './stats.js';
import { edgesTable, linksTable, pagesTable, scoresTable, type Table, visitsTable, wordsTable } from './tables.js';

type Writer = (path: string, crawl: RankedCrawl, meter: Meter) => Promise<void>;

export function writeTable({ columns, batches }: Table, destination: string | Writable): Promise<void> {
  const rows = chain([(batch: object[]) => many(batch)]);
  return pipeline(Readable.from(batches, { highWaterMark: 1 }), rows, csvSink(destination, { columns }));
}

const WRITERS: Record<OutputFile, Writer> = {
  'crawled_pages.csv': (path, crawl) => writeTable(visitsTable(crawl), path),
  'pagerank_results.csv': (path, crawl) => writeTable(scoresTable(crawl.domains, 'domain'), path),
  'pages.csv': (path, crawl) => writeTable(pagesTable(crawl), path),
  'links.csv': (path, crawl) => writeTable(linksTable(crawl), path),
  'domain_links.csv': (path, crawl) => writeTable(edgesTable(crawl), path),
  'words.csv': (path, crawl) => writeTable(wordsTable(crawl), path),
  'stats.json': async (path, crawl, meter) => {
    const json = `${JSON.stringify(await statsOf(crawl, meter), null, 2)}\n`;
    await writeAtomically(path, (file) => pipeline([json], file));
  },
};

export async function writeOutput(file: OutputFile, folder: string, crawl: RankedCrawl, meter: Meter): Promise<void> {
  await meter.time('output', () => WRITERS[file](join(folder, file), crawl, meter));
}
