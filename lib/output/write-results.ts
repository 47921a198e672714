import { join } from 'node:path';
import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { storedAmong } from '../facts/list.js';
import { explaining } from '../file-errors.js';
import { Meter } from '../meter.js';
import { reading } from '../open-state.js';
import type { OptionsOf } from '../options/option.js';
import { checkOptions, type CrawlOptions, type GroupOptions, type RankOptions } from '../options/options.js';
import { listOf } from '../options/rules.js';
import { OPTIONS } from '../options/table.js';
import { gatherFromState } from '../results/gathering.js';
import { type RankedCrawl, rankState } from '../results/ranked-crawl.js';
import { StateReader } from '../store/sql/reader.js';
import { refusal } from '../store/state-name.js';
import { writeAtomically } from './atomic-file.js';
import { csvSink } from './csv-sink.js';
import {
  type FileChoice,
  filesOf,
  namesOnlyAuditFiles,
  neededFor,
  OUTPUT_OPTIONS,
  type OutputName,
} from './outputs.js';
import { writeParquet } from './parquet.js';
import type { Table } from './tables.js';

export interface WriteOptions
  extends OptionsOf<typeof OUTPUT_OPTIONS>,
    RankOptions,
    GroupOptions,
    Pick<CrawlOptions, 'ignore' | 'exclude' | 'obeyNofollow'> {}

export function writeTable({ columns, batches }: Table, destination: string | Writable): Promise<void> {
  return pipeline(Readable.from(batches, { highWaterMark: 1 }), csvSink(destination, { columns }));
}

/** Throws if a state did not gather what these options need. */
export function checkStoredFacts({ sql, storedFacts, isAudited }: StateReader, { write, audit }: FileChoice): void {
  const isLacking = (name: OutputName): boolean => {
    const needs = neededFor({ write: [name] });
    return (needs.includes('audit') && !isAudited) || storedAmong(needs).some((fact) => !storedFacts.includes(fact));
  };
  const lacking = listOf(write).find(isLacking);
  const remedy =
    lacking && neededFor({ write: [lacking] }).every((need) => need !== 'audit' && need !== 'facts')
      ? 'that option'
      : '--audit';
  if (lacking || (audit && !isAudited))
    throw refusal(
      sql,
      `it lacks what ${lacking ? `--write ${lacking}` : 'an audit'} needs; crawl into a new state with ${remedy}`,
    );
}

/** Writes the files of a ranked crawl, and returns their paths. */
export async function writeFiles(
  crawl: RankedCrawl,
  options: WriteOptions & FileChoice,
  meter: Meter,
): Promise<string[]> {
  const { store } = crawl;
  if (store instanceof StateReader)
    Object.assign(crawl, await gatherFromState(neededFor(options), store.sql, options, meter));
  const paths: string[] = [];
  async function write(name: string, fill: (path: string) => Promise<void>): Promise<void> {
    const path = join(options.out ?? '.', name);
    await explaining(`cannot write ${path}`, () => meter.time('output', () => fill(path)));
    paths.push(path);
  }
  const writeText = (name: string, text: Iterable<string> | AsyncIterable<string>): Promise<void> =>
    write(name, (path) => writeAtomically(path, (stream) => pipeline(text, stream)));
  for (const [name, content] of filesOf(options)) {
    if ('table' in content) await write(name, async (path) => writeTable(await content.table(crawl), path));
    else if ('parquet' in content) await write(name, async (path) => writeParquet(await content.parquet(crawl), path));
    else if ('text' in content) await writeText(name, content.text(crawl, meter));
    else if ('withFolder' in content)
      await write(name, async (path) => void paths.push(await content.withFolder(crawl, path)));
    else for (const [part, text] of await content.parts(crawl)) await writeText(part, text);
  }
  return paths;
}

/** Ranks a stored crawl and writes the command's files, as `crawlrank export` does. Resolves to their paths. */
export async function writeResults(state: string, given: WriteOptions = {}): Promise<string[]> {
  checkOptions(given, { ...OPTIONS, ...OUTPUT_OPTIONS });
  return reading(state, given, async ({ store, options }) => {
    checkStoredFacts(store, given);
    const crawl = await rankState(store, options, given);
    return writeFiles(crawl, { ...options, writesOnlyNamed: namesOnlyAuditFiles(given.write) }, new Meter());
  });
}
