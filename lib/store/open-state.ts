// Each kind of state is loaded only when it is named.
import { statSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { explaining } from '../core/files/file-errors.js';
import type { AnyOptions } from '../core/options/options.js';
import type { StateReader } from './sql/reader.js';
import type { StateStore } from './sql/state-store.js';
import { isDatabaseUrl } from './state-name.js';
import type { Opened, Opening } from './stored-options.js';

/** Opens a state for a crawl or recrawl, and checks the options against it. */
export async function openStore<Options extends AnyOptions>(
  name: string,
  given: Options,
  opening: Opening,
): Promise<Opened<StateStore, Options>> {
  return isDatabaseUrl(name)
    ? (await import('./postgres/open.js')).openPostgresStore(name, given, opening)
    : (await import('./sqlite/open.js')).openSqliteStore(name, given, opening);
}

/** Opens a snapshot of a state, which a crawl may be writing. With `write`, its index can be built. */
export async function openReader<Options extends AnyOptions>(
  name: string,
  given: Options,
  access: 'read' | 'write' = 'read',
): Promise<Opened<StateReader, Options>> {
  return isDatabaseUrl(name)
    ? (await import('./postgres/open.js')).openPostgresReader(name, given, access)
    : (await import('./sqlite/open.js')).openSqliteReader(name, given, access);
}

/** Runs work on such a snapshot, and closes it. */
export async function reading<Options extends AnyOptions, T>(
  name: string,
  given: Options,
  work: (opened: Opened<StateReader, Options>) => Promise<T>,
  access?: 'write',
): Promise<T> {
  const opened = await openReader(name, given, access);
  try {
    return await work(opened);
  } finally {
    await opened.store.close();
  }
}

/** A text that changes when the state does, or null while there is no such state. */
export async function stampOf(name: string): Promise<string | null> {
  if (isDatabaseUrl(name)) return (await import('./postgres/open.js')).postgresStamp(name);
  const files = await explaining(name, async () =>
    [name, `${name}-wal`].map((path) => statSync(path, { throwIfNoEntry: false })),
  );
  // Windows may leave the time of a file as it is until its writer closes it.
  return files[0] ? files.map((file) => `${file?.mtimeMs} ${file?.size}`).join() : null;
}

/** Whether a process is crawling into the state, or has yet to end. */
export async function isBeingWritten(name: string): Promise<boolean> {
  return isDatabaseUrl(name)
    ? (await import('./postgres/open.js')).hasWorkers(name)
    : (await import('./sqlite/state-file.js')).isLocked(name);
}

/** Makes a state that holds no page as if it had never been used. False if it has a page, or is being written. */
export async function discardIfPageless(name: string): Promise<boolean> {
  if ((await stampOf(name)) === null) return true;
  return isDatabaseUrl(name)
    ? (await import('./postgres/open.js')).clearIfPageless(name)
    : (await import('./sqlite/state-file.js')).removeIfPageless(name);
}

/** Runs work with the name of a new state, on the same disk or server as this one, and deletes that afterwards. */
export async function withScratchState<T>(beside: string | undefined, work: (name?: string) => Promise<T>): Promise<T> {
  if (beside === undefined) return work();
  if (isDatabaseUrl(beside)) return (await import('./postgres/open.js')).withScratchSchema(beside, work);
  const folder = await explaining(beside, () => mkdtemp(join(dirname(beside), '.crawlrank-')));
  return work(join(folder, 'crawl.db')).finally(() => rm(folder, { recursive: true }));
}
