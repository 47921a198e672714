import { join } from 'node:path';
import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { storedAmong } from '../facts/list.js';
import { explained } from '../file-errors.js';
import { InputError } from '../input-error.js';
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
import { writeAtomically } from '../atomic-file.js';
import { csvSink } from './csv-sink.js';
import { foreignFile, OutputHeld } from '../audit/missing-pages.js';
import {
  type Content,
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

/** Throws if writing the files might replace one that is somebody else's. */
export function checkOwnFiles(options: WriteOptions & FileChoice): void {
  for (const content of options.overwrite ? [] : filesOf(options).values()) {
    const path = 'findForeign' in content && content.findForeign(options.out ?? '.');
    if (path) throw foreignFile(path);
  }
}

/** Writes the files of a ranked crawl. One output that fails does not cost the others, so its error is returned. */
export async function writeFiles(
  crawl: RankedCrawl,
  options: WriteOptions & FileChoice,
  meter: Meter,
): Promise<{ paths: string[]; failure?: InputError }> {
  const { store } = crawl;
  if (store instanceof StateReader)
    Object.assign(crawl, await gatherFromState(neededFor(options), store.sql, options, meter));
  const out = options.out ?? '.';
  async function write(path: string, content: Content): Promise<string[]> {
    if ('write' in content) return content.write(crawl, out);
    if ('table' in content) await writeTable(await content.table(crawl), path);
    else if ('parquet' in content) await writeParquet(await content.parquet(crawl), path);
    else await writeAtomically(path, (stream) => pipeline(content.text(crawl, meter), stream));
    return [path];
  }
  const written: Awaited<ReturnType<typeof writeFiles>> = { paths: [] };
  for (const [name, content] of filesOf(options)) {
    try {
      written.paths.push(...(await meter.time('output', () => write(join(out, name), content))));
    } catch (error) {
      const failure = error instanceof OutputHeld ? error : explained(error, `cannot write ${join(out, name)}`);
      if (!(failure instanceof InputError)) throw failure;
      written.failure ??= failure;
    }
  }
  return written;
}

/** Ranks a stored crawl and writes the command's files, as `crawlrank export` does. Resolves to their paths. */
export async function writeResults(state: string, given: WriteOptions = {}): Promise<string[]> {
  checkOptions(given, { ...OPTIONS, ...OUTPUT_OPTIONS });
  return reading(state, given, async ({ store, options }) => {
    checkStoredFacts(store, given);
    checkOwnFiles(given);
    const crawl = await rankState(store, options, given);
    const choice = { ...options, writesOnlyNamed: namesOnlyAuditFiles(given.write) };
    const { paths, failure } = await writeFiles(crawl, choice, new Meter());
    if (failure) throw failure;
    return paths;
  });
}
