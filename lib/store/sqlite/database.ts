// The one module that touches the driver. It uses only what `node:sqlite` has too.
import type { DatabaseSyncInstance, StatementSyncInstance } from '@photostructure/sqlite';
import { requireNow } from '../../core/files/package-files.js';
import type { Value } from '../sql/sql.js';
import { refusal } from '../state-name.js';

export const IN_USE = 'it is in use by another process; wait for that to end, or use another file';
export const DAMAGED = 'the file is damaged; restore it from a copy, or start again with another name';
const CANNOT_WRITE = 'the disk is full or failing; make room, then run the same command to resume';

/** What SQLite's errors mean to the user. They go by message, since the driver leaves the code off some. */
const CAUSES: [RegExp, string][] = [
  [/^database is locked/, IN_USE],
  [/^attempt to write a readonly/, 'the file or its folder is read-only'],
  [/^(?:database or disk is full|disk I\/O error)/, CANNOT_WRITE],
  [/^(?:database disk image is malformed|malformed|no such table|no such column)/, DAMAGED],
  [/unable to open database|access permission denied/, 'it cannot be opened; check the folder and its permissions'],
  [/^file is not a database/, 'not a crawlrank state'],
];

/** A connection whose errors name the file and the cause. */
export class Database {
  /** The file, as the user wrote it. */
  readonly name: string;
  readonly #connection: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();
  #isOpen = true;

  constructor(path: string, name: string, { readOnly = false, timeout = 5000 } = {}) {
    const { DatabaseSync } = requireNow('@photostructure/sqlite') as typeof import('@photostructure/sqlite');
    this.name = name;
    this.#connection = this.#explaining(() => new DatabaseSync(path, { readOnly, timeout }));
  }

  exec(sql: string): void {
    this.#explaining(() => this.#connection.exec(sql));
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: Value[]): number {
    return this.#explaining(() => Number(this.#prepared(sql).run(...values).changes));
  }

  /** Rows are arrays, which cost much less than objects. */
  get<Row extends unknown[]>(sql: string, ...values: Value[]): Row | undefined {
    return this.#explaining(() => this.#prepared(sql).get(...values) as Row | undefined);
  }

  all<Row extends Value[]>(sql: string, ...values: Value[]): Row[] {
    return this.#explaining(() => this.#prepared(sql).all(...values) as Row[]);
  }

  transaction<T>(write: () => T): T {
    this.run('BEGIN IMMEDIATE');
    try {
      const result = write();
      this.run('COMMIT');
      return result;
    } finally {
      this.abandonTransaction();
    }
  }

  abandonTransaction(): void {
    if (this.#isOpen && this.#connection.isTransaction) this.#connection.exec('ROLLBACK');
  }

  meta<T>(key: string): T | undefined {
    const json = this.get<[string]>('SELECT value FROM meta WHERE key = ?', key)?.[0];
    return json === undefined ? undefined : (JSON.parse(json) as T);
  }

  setMeta(key: string, value: unknown): void {
    if (value === undefined) this.run('DELETE FROM meta WHERE key = ?', key);
    else this.run('REPLACE INTO meta VALUES (?, ?)', key, JSON.stringify(value));
  }

  /** The driver keeps a connection until its statements are collected, so a transaction would go on holding its lock. */
  close(): void {
    this.abandonTransaction();
    this.#statements.clear();
    if (this.#isOpen) this.#connection.close();
    this.#isOpen = false;
  }

  #prepared(sql: string): StatementSyncInstance {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#connection.prepare(sql);
      statement.setReturnArrays(true);
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  #explaining<T>(call: () => T): T {
    try {
      return call();
    } catch (error) {
      const message = (error as Error).message.replace(/^Failed to [\w ]+: /, '');
      const cause = CAUSES.find(([pattern]) => pattern.test(message))?.[1];
      throw cause ? refusal(this, cause) : error;
    }
  }
}
