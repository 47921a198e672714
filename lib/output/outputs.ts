import { join } from 'node:path';
import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Meter } from '../meter.js';
import { treeJson, treeText } from '../results/link-tree.js';
import type { RankedCrawl } from '../results/ranked-crawl.js';
import { statsOf } from '../results/stats.js';
import { writeAtomically } from './atomic-file.js';
import { csvSink } from './csv-sink.js';
import { graphml } from './graphml.js';
import type { OutputFile } from './output-files.js';
import {
  brokenTable,
  edgesTable,
  linksTable,
  pagesTable,
  scoresTable,
  type Table,
  visitsTable,
  wordsTable,
} from './tables.js';

export function writeTable({ columns, batches }: Table, destination: string | Writable): Promise<void> {
  return pipeline(Readable.from(batches, { highWaterMark: 1 }), csvSink(destination, { columns }));
}

export const TABLES = {
  'crawled_pages.csv': visitsTable,
  'pagerank_results.csv': (crawl) => scoresTable(crawl.domains, 'domain'),
  'pages.csv': pagesTable,
  'links.csv': linksTable,
  'domain_links.csv': edgesTable,
  'broken_links.csv': brokenTable,
  'words.csv': wordsTable,
} satisfies Partial<Record<OutputFile, (crawl: RankedCrawl) => Table | Promise<Table>>>;

type Text = (crawl: RankedCrawl, meter: Meter) => Iterable<string> | AsyncIterable<string>;

const TEXTS: Record<Exclude<OutputFile, keyof typeof TABLES>, Text> = {
  'domains.graphml': graphml,
  'tree.json': treeJson,
  'tree.txt': treeText,
  async *'report.html'(crawl) {
    const [{ pageShell }, { reportData }] = await Promise.all([import('./page-shell.js'), import('./report.js')]);
    yield pageShell(await reportData(crawl)).html;
  },
  async *'stats.json'(crawl, meter) {
    yield `${JSON.stringify(await statsOf(crawl, meter), null, 2)}\n`;
  },
};

function isTable(file: OutputFile): file is keyof typeof TABLES {
  return file in TABLES;
}

export function writeOutput(file: OutputFile, folder: string, crawl: RankedCrawl, meter: Meter): Promise<void> {
  const path = join(folder, file);
  return meter.time('output', async () => {
    if (isTable(file)) await writeTable(await TABLES[file](crawl), path);
    else await writeAtomically(path, (stream) => pipeline(TEXTS[file](crawl, meter), stream));
  });
}
