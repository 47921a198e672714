import { hostOf } from '../../url/names.js';
import type { Database } from './database.js';

interface Member {
  id: number;
  url: string;
}

/** Per-host queues on disk. Only this process knows what it has taken, so after a kill all of that is waiting again. */
export class Queue {
  readonly #db: Database;
  readonly #table: string;
  readonly #takenByHost = new Map<string, Set<number>>();

  constructor(db: Database, table: 'queue' | 'revisits') {
    this.#db = db;
    this.#table = table;
  }

  /** Returns false if it was there already. */
  push({ id, url }: Member, isUrgent: boolean): boolean {
    return this.#db.run(`INSERT OR IGNORE INTO ${this.#table} VALUES (?, ?)`, hostOf(url), isUrgent ? -id : id) > 0;
  }

  /** The ids at the front that have not been taken. */
  take(host: string, limit: number): number[] {
    const taken = this.#takenByHost.get(host) ?? new Set();
    const sql = `SELECT abs(turn) FROM ${this.#table} WHERE host = ? ORDER BY turn LIMIT ?`;
    const front = this.#db.all<[number]>(sql, host, limit + taken.size);
    const ids = front.flatMap(([id]) => (taken.has(id) ? [] : [id])).slice(0, limit);
    for (const id of ids) taken.add(id);
    if (taken.size > 0) this.#takenByHost.set(host, taken);
    return ids;
  }

  remove({ id, url }: Member): void {
    const host = hostOf(url);
    this.#db.run(`DELETE FROM ${this.#table} WHERE host = ?1 AND turn IN (?2, -?2)`, host, id);
    const taken = this.#takenByHost.get(host);
    if (taken?.delete(id) && taken.size === 0) this.#takenByHost.delete(host);
  }

  /** Makes all that was taken wait again, and counts it by host. */
  restart(): [string, number][] {
    this.#takenByHost.clear();
    return this.#db.all(`SELECT host, count(*) FROM ${this.#table} GROUP BY host`);
  }
}
