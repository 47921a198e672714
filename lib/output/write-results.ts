import { join } from 'node:path';
import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { storedAmong } from '../facts/list.js';
import { explaining } from '../file-errors.js';
import { Meter } from '../meter.js';
import { reading } from '../open-state.js';
import type { OptionsOf } from '../options/option.js';
import { checkOptions, type GroupOptions, type RankOptions } from '../options/options.js';
import { listOf } from '../options/rules.js';
import { OPTIONS } from '../options/table.js';
import { keptWords } from '../results/kept-text.js';
import { type RankedCrawl, rankCrawl, storedGraph } from '../results/ranked-crawl.js';
import { StateReader } from '../store/sql/reader.js';
import { refusal } from '../store/state-name.js';
import { writeAtomically } from './atomic-file.js';
import { csvSink } from './csv-sink.js';
import { filesOf, neededFor, OUTPUT_OPTIONS, type OutputName } from './outputs.js';
import type { Table } from './tables.js';

export interface WriteOptions extends OptionsOf<typeof OUTPUT_OPTIONS>, RankOptions, GroupOptions {}

export function writeTable({ columns, batches }: Table, destination: string | Writable): Promise<void> {
  return pipeline(Readable.from(batches, { highWaterMark: 1 }), csvSink(destination, { columns }));
}

/** Throws if a state did not gather a fact that these outputs need. */
export function checkStoredFacts({ sql, storedFacts }: StateReader, write: readonly OutputName[] = []): void {
  const lacking = listOf(write).find((name) =>
    storedAmong(neededFor([name])).some((fact) => !storedFacts.includes(fact)),
  );
  if (lacking) throw refusal(sql, `it lacks what --write ${lacking} needs; crawl into a new state with that option`);
}

/** Writes the files of a ranked crawl, and returns their paths. */
export async function writeFiles(crawl: RankedCrawl, options: WriteOptions, meter: Meter): Promise<string[]> {
  const { store } = crawl;
  if (store instanceof StateReader && neededFor(options.write).includes('words'))
    crawl.words = await meter.time('words', () => keptWords(store.sql, options));
  const paths: string[] = [];
  for (const [name, content] of filesOf(options.write)) {
    const path = join(options.out ?? '.', name);
    const write = async (): Promise<void> =>
      'table' in content
        ? writeTable(await content.table(crawl), path)
        : writeAtomically(path, (stream) => pipeline(content.text(crawl, meter), stream));
    await explaining(`cannot write ${path}`, () => meter.time('output', write));
    paths.push(path);
  }
  return paths;
}

/** Ranks a stored crawl and writes the command's files, as `crawlrank export` does. Resolves to their paths. */
export async function writeResults(state: string, given: WriteOptions = {}): Promise<string[]> {
  checkOptions(given, { ...OPTIONS, ...OUTPUT_OPTIONS });
  return reading(state, given, async ({ store, options }) => {
    checkStoredFacts(store, options.write);
    return writeFiles(await rankCrawl(await storedGraph(store), store, options), options, new Meter());
  });
}
