import { join } from 'node:path';
import { rereadAmong, storedAmong } from '../../core/facts/names.js';
import { writePieces } from '../../core/files/atomic-file.js';
import { explained } from '../../core/files/file-errors.js';
import { InputError } from '../../core/input-error.js';
import { Meter } from '../../core/meter.js';
import type { OptionsOf } from '../../core/options/option.js';
import { checkOptions, type CrawlOptions, type GroupOptions, type RankOptions } from '../../core/options/options.js';
import { listOf } from '../../core/options/rules.js';
import { OPTIONS } from '../../core/options/table.js';
import { type FinishedCrawl, finishedState } from '../../crawl/finished/finished-crawl.js';
import { writeTable } from '../../sinks/table.js';
import { reading } from '../../store/open-state.js';
import { unkeptCount } from '../../store/sql/kept-pages.js';
import type { StateReader } from '../../store/sql/reader.js';
import { refusal } from '../../store/state-name.js';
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

export interface WriteOptions
  extends OptionsOf<typeof OUTPUT_OPTIONS>,
    RankOptions,
    GroupOptions,
    Pick<CrawlOptions, 'ignore' | 'exclude' | 'obeyNofollow' | 'content' | 'drop' | 'chunkSize' | 'focus'> {}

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

/** Throws if an output has to read pages again that the state has not kept. */
async function checkKeptPages({ sql }: StateReader, { write }: FileChoice): Promise<void> {
  const name = listOf(write).find((it) => rereadAmong(neededFor({ write: [it] })).length > 0);
  const unkept = name ? await unkeptCount(sql) : 0;
  const command = `crawlrank recrawl ${sql.name} --all --write ${name}`;
  if (unkept > 0)
    throw refusal(sql, `--write ${name} needs kept pages, and ${unkept} were not kept; to fetch them, run: ${command}`);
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
  crawl: FinishedCrawl,
  options: WriteOptions & FileChoice,
  meter: Meter,
): Promise<{ paths: string[]; failure?: InputError }> {
  if (crawl.state) await checkKeptPages(crawl.state, options);
  const out = options.out ?? '.';
  async function write(path: string, content: Content, onFree: () => void): Promise<string[]> {
    if ('write' in content) return content.write(crawl, out);
    if ('table' in content)
      await (content.writeAside?.(crawl, path, onFree) ?? writeTable(await content.table(crawl), path));
    else if ('parquet' in content) await writeParquet(await content.parquet(crawl), path);
    else await writePieces(path, content.text(crawl, meter));
    return [path];
  }
  const writes: Promise<string[] | InputError>[] = [];
  for (const [name, content] of filesOf(options)) {
    const path = join(out, name);
    if ('timesOthers' in content) await meter.time('output', () => Promise.all(writes));
    const begin = (onFree: () => void): Promise<string[] | InputError> =>
      write(path, content, onFree).catch((error: unknown) => {
        const failure = error instanceof OutputHeld ? error : explained(error, `cannot write ${path}`);
        if (failure instanceof InputError) return failure;
        throw failure;
      });
    await meter.time(
      'output',
      () =>
        new Promise<void>((free, fail) => {
          writes.push(begin(free));
          writes.at(-1)!.then(() => free(), fail);
        }),
    );
  }
  const results = await Promise.all(writes);
  const failure = results.find((result) => result instanceof InputError);
  return { paths: results.filter((result) => Array.isArray(result)).flat(), ...(failure && { failure }) };
}

/** Ranks a stored crawl and writes the command's files, as `crawlrank export` does. Resolves to their paths. */
export async function writeResults(state: string, given: WriteOptions = {}): Promise<string[]> {
  checkOptions(given, { ...OPTIONS, ...OUTPUT_OPTIONS });
  return reading(state, given, async ({ store, options }) => {
    checkStoredFacts(store, given);
    checkOwnFiles(given);
    const crawl = await finishedState(store, options, given);
    const choice = { ...options, writesOnlyNamed: namesOnlyAuditFiles(given.write) };
    const { paths, failure } = await writeFiles(crawl, choice, new Meter());
    if (failure) throw failure;
    return paths;
  });
}
