import { hostOf } from '../../url/names.js';
import type { Database } from './database.js';

interface Member {
  id: number;
  url: string;
  /** That of its row in the queue. Revisits have none. */
  queuedPriority?: number;
}

const ITS_ROW = 'host = ?1 AND priority = ?2 AND turn IN (?3, -?3)';

/** Per-host queues on disk. Only this process knows what it has taken, so after a kill all of that is waiting again. */
export class Queue {
  readonly table: string;
  readonly #db: Database;
  readonly #takenByHost = new Map<string, Set<number>>();

  constructor(db: Database, table: 'queue' | 'revisits') {
    this.#db = db;
    this.table = table;
  }

  /** Returns false if it was there already. */
  push(member: Member, isUrgent: boolean): boolean {
    const { id, url } = member;
    const sql = `INSERT OR IGNORE INTO ${this.table} VALUES (?, ?, ?)`;
    return this.#db.run(sql, hostOf(url), this.#priorityOf(member), isUrgent ? -id : id) > 0;
  }

  move(member: Member, priority: number): void {
    const sql = `UPDATE ${this.table} SET priority = ?4 WHERE ${ITS_ROW}`;
    this.#db.run(sql, hostOf(member.url), this.#priorityOf(member), member.id, priority);
  }

  /** The ids at the front that have not been taken. */
  take(host: string, limit: number): number[] {
    const taken = this.#takenByHost.get(host) ?? new Set();
    const sql = `SELECT abs(turn) FROM ${this.table} WHERE host = ? ORDER BY priority DESC, turn LIMIT ?`;
    const front = this.#db.all<[number]>(sql, host, limit + taken.size);
    const ids = front.flatMap(([id]) => (taken.has(id) ? [] : [id])).slice(0, limit);
    for (const id of ids) taken.add(id);
    if (taken.size > 0) this.#takenByHost.set(host, taken);
    return ids;
  }

  remove(member: Member): void {
    const { id, url } = member;
    const host = hostOf(url);
    this.#db.run(`DELETE FROM ${this.table} WHERE ${ITS_ROW}`, host, this.#priorityOf(member), id);
    const taken = this.#takenByHost.get(host);
    if (taken?.delete(id) && taken.size === 0) this.#takenByHost.delete(host);
  }

  /** Makes what was taken wait again: from one host, or from all. */
  forgetTaken(host?: string): void {
    if (host === undefined) this.#takenByHost.clear();
    else this.#takenByHost.delete(host);
  }

  #priorityOf({ queuedPriority = 0 }: Member): number {
    return this.table === 'queue' ? queuedPriority : 0;
  }
}
