import { existsSync, realpathSync, rmSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { makeFolder } from '../../core/files/files.js';
import { InputError } from '../../core/input-error.js';
import { type WarningOptions, warn } from '../../core/options/options.js';
import { refusal } from '../state-name.js';
import { DAMAGED, Database, IN_USE } from './database.js';
import { APPLICATION_ID, FORMAT_VERSION, MIGRATIONS, OLDEST_READABLE } from './schema.js';
import { WriteAheadLog } from './write-ahead-log.js';

export interface StateFile {
  db: Database;
  /** Absent where the file is only read. */
  log?: WriteAheadLog;
  close: () => void;
  /** Closes it once all that was written is in the one file, which a reader may put off. */
  closeWhole: () => Promise<void>;
}

/** `create` makes a missing file. `read` takes a snapshot, and works beside a writer. */
export type Access = 'create' | 'write' | 'read';

/** Another URL, a mistyped one, or a list of settings. It may hold a password, which a file's name would show. */
const MEANT_FOR_A_SERVER = /^\s*(?:[a-z][a-z\d+:]+:\/\/|postgres(?:ql)?:\/)|(?:^|\s)(?:host|password)=.*\s\w+=/i;
const CACHE_KB = 32 * 1024;
/** `isLocked` holds the lock for a moment, which must not keep a crawl out. */
const PROBE_WAIT_MS = 100;
const READER_WAIT_MS = 30_000;
const READER_POLL_MS = 50;

function pragma(db: Database, name: string): string | number {
  return db.get<[string | number]>(`PRAGMA ${name}`)![0];
}

/** The format of a file that this version can use; 0 for an empty one. */
function formatOf(db: Database): number {
  if (pragma(db, 'page_count') === 0) return 0;
  if (pragma(db, 'application_id') !== APPLICATION_ID) throw refusal(db, 'not a crawlrank state');
  const format = Number(pragma(db, 'user_version'));
  if (format <= FORMAT_VERSION) return format;
  throw refusal(db, `written by a newer crawlrank, in format ${format}; this one reads up to ${FORMAT_VERSION}`);
}

/** The system drops this lock when the process dies, however it dies. It is on a file of its own, to let readers in. */
function lock(path: string, name: string): () => void {
  const fileId = (): bigint | undefined => statSync(`${path}-lock`, { bigint: true, throwIfNoEntry: false })?.ino;
  const before = fileId();
  const db = new Database(`${path}-lock`, name, { timeout: PROBE_WAIT_MS });
  try {
    db.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    db.close();
    throw error;
  }
  // A holder removes the file as it leaves, and a lock on a removed file keeps nobody out.
  if (before === undefined || fileId() !== before) {
    db.close();
    return lock(path, name);
  }
  return () => {
    if (process.platform !== 'win32') rmSync(`${path}-lock`, { force: true });
    db.close();
  };
}

/** Whether a process has the state open for writing. One that was killed leaves the file of its lock, but not the lock. */
export function isLocked(name: string): boolean {
  const path = `${existsSync(name) ? realpathSync(name) : name}-lock`;
  let db: Database | undefined;
  try {
    if (existsSync(path)) (db = new Database(path, name, { readOnly: true, timeout: 0 })).exec('PRAGMA user_version');
    return false;
  } catch (error) {
    return (error as Error).message.endsWith(IN_USE);
  } finally {
    db?.close();
  }
}

/** Removes a state that holds no page, under its lock. */
export function removeIfPageless(name: string): boolean {
  const path = pathOf(name, 'write');
  const unlock = lock(path, name);
  try {
    const db = new Database(path, name);
    try {
      if (formatOf(db) > 0 && db.get("SELECT 1 FROM results WHERE outcome = 'ok'")) return false;
    } finally {
      db.close();
    }
    for (const end of ['', '-wal', '-shm']) rmSync(path + end, { force: true });
    return true;
  } finally {
    unlock();
  }
}

function pathOf(name: string, access: Access): string {
  if (MEANT_FOR_A_SERVER.test(name))
    throw new InputError('state: expected the path of a file, or a URL that starts with postgres://');
  if (existsSync(name)) {
    if (!statSync(name).isFile()) throw new InputError(`${name}: not a file`);
    return realpathSync(name);
  }
  if (access !== 'create') throw new InputError(`${name}: no such file; a crawl with --state ${name} makes it`);
  try {
    makeFolder(dirname(name));
  } catch {
    throw new InputError(`${name}: its folder cannot be made`);
  }
  // An absolute path, so that SQLite never reads it as `:memory:` or a URI.
  return resolve(name);
}

/** Opens a state. A file that is refused, by this or by `accept`, is left as it was. */
export function openStateFile(
  name: string,
  access: Access,
  accept: (db: Database) => void = () => {},
  options: WarningOptions = {},
): StateFile {
  const path = pathOf(name, access);
  const unlock = access === 'read' ? () => {} : lock(path, name);
  let db: Database | undefined;
  let isClosed = false;
  const close = (): void => {
    if (isClosed) return;
    isClosed = true;
    db?.close();
    unlock();
  };
  try {
    // Only a connection that may write can undo a transaction that was killed before the log was in use.
    const isProbeReadOnly = existsSync(path) && !existsSync(`${path}-journal`);
    db = new Database(path, name, { readOnly: isProbeReadOnly });
    if (access === 'read') db.exec('BEGIN');
    const format = formatOf(db);
    if (format === 0 && access !== 'create') throw refusal(db, 'the state is empty');
    if (format > 0 && access !== 'read' && pragma(db, 'quick_check(1)') !== 'ok') throw refusal(db, DAMAGED);
    if (format >= OLDEST_READABLE) accept(db);
    if (access === 'read' && format >= OLDEST_READABLE) {
      db.exec(`PRAGMA cache_size = -${CACHE_KB}`);
      return { db, close, closeWhole: async () => close() };
    }

    db.close();
    const writer = (db = new Database(path, name));
    if (format < FORMAT_VERSION) {
      const steps = MIGRATIONS.slice(format).join(';');
      const stamp = `PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${FORMAT_VERSION}`;
      writer.transaction(() => writer.exec(`${steps}; ${stamp}`));
      if (format < OLDEST_READABLE) accept(writer);
    }
    // With a log, NORMAL survives any kill. A power cut can lose the last commits, but never tears one.
    writer.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -${CACHE_KB}`);
    const log = new WriteAheadLog(writer, path);
    const closeWriter = (): void => {
      try {
        // At rest a state is one file, which also opens from a read-only folder.
        writer.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA journal_mode = DELETE');
      } catch {
        // A reader is still there, or the disk is full. The log stays.
      }
      close();
    };
    async function closeWhole(): Promise<void> {
      const isWhole = (): boolean => isClosed || log.checkpoint();
      for (let ms = 0; ms < READER_WAIT_MS && !isWhole(); ms += READER_POLL_MS) await setTimeout(READER_POLL_MS);
      if (!isWhole())
        warn(options, `${name}: another program is reading it, so the last pages are in ${name}-wal; copy both`);
      closeWriter();
    }
    return { db, log, close: closeWriter, closeWhole };
  } catch (error) {
    close();
    throw error;
  }
}
