import { open } from 'node:fs/promises';
import type { Database } from './database.js';

const LOG_PAGES = { least: 2 ** 14, most: 2 ** 17 };
const STEPS_BETWEEN_UPKEEP = 32;

/** The log of a state that is open for writing. */
export class WriteAheadLog {
  readonly #db: Database;
  readonly #path: string;
  #steps = 0;
  #isFlushing = false;

  constructor(db: Database, statePath: string) {
    this.#db = db;
    this.#path = `${statePath}-wal`;
    this.#fit();
  }

  /** Called between transactions. */
  noteStep(): void {
    if (++this.#steps % STEPS_BETWEEN_UPKEEP !== 0) return;
    this.#fit();
    if (!this.#isFlushing) void this.#flush();
  }

  /** Copies the log into the file. False while a reader still needs the file as it was. */
  checkpoint(): boolean {
    try {
      const [, frames, copied] = this.#db.get<[number, number, number]>('PRAGMA wal_checkpoint(PASSIVE)')!;
      return copied === frames;
    } catch {
      // The disk is full, as the crawl has said. The log stays, and is as good.
      return true;
    }
  }

  /**
   * New URLs change pages all over the indexes, and a checkpoint writes each changed page once. So a large file gets a
   * long log, or nearly every URL would cost its pages twice.
   */
  #fit(): void {
    const [filePages] = this.#db.get<[number]>('PRAGMA page_count')!;
    this.#db.exec(`PRAGMA wal_autocheckpoint = ${Math.min(Math.max(2 * filePages, LOG_PAGES.least), LOG_PAGES.most)}`);
  }

  /**
   * A checkpoint first waits until the log is on the disk, and this has most of it there by then. SQLite holds no lock on
   * the log's file, so closing it here drops none.
   */
  async #flush(): Promise<void> {
    this.#isFlushing = true;
    try {
      const file = await open(this.#path, 'r+');
      await file.datasync().finally(() => file.close());
    } catch {
      // SQLite flushes the log too, and reports what fails.
    }
    this.#isFlushing = false;
  }
}
