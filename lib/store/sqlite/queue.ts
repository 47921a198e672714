import { hostOf } from '../../core/url/names.js';
import type { Database } from './database.js';

interface Member {
  id: number;
  url: string;
  /** That of its row in the queue. Revisits have none. */
  queuedPriority?: number;
}

const ITS_ROW = 'host = ?1 AND priority = ?2 AND turn = ?3';

/** Per-host queues on disk. Only this process knows what it has taken, so after a kill all of that is waiting again. */
export class Queue {
  readonly table: string;
  readonly #db: Database;
  readonly #sql: Record<'push' | 'move' | 'remove' | 'front', string>;
  readonly #takenByHost = new Map<string, Set<number>>();

  constructor(db: Database, table: 'queue' | 'revisits') {
    this.#db = db;
    this.table = table;
    this.#sql = {
      push: `INSERT OR IGNORE INTO ${table} VALUES (?, ?, ?)`,
      move: `UPDATE ${table} SET priority = ?4 WHERE ${ITS_ROW}`,
      remove: `DELETE FROM ${table} WHERE ${ITS_ROW}`,
      // One cell costs much less than a row for each.
      front: `SELECT json_group_array(abs(turn))
        FROM (SELECT turn FROM ${table} WHERE host = ? ORDER BY priority DESC, turn LIMIT ?)`,
    };
  }

  /** Returns false if it was there already. */
  push(member: Member, isUrgent: boolean): boolean {
    const { id, url } = member;
    return this.#db.run(this.#sql.push, hostOf(url), this.#priorityOf(member), isUrgent ? -id : id) > 0;
  }

  move(member: Member, priority: number): void {
    this.#change(this.#sql.move, member, priority);
  }

  /** The ids at the front that have not been taken. */
  take(host: string, limit: number): number[] {
    const taken = this.#takenByHost.get(host) ?? new Set();
    const [front] = this.#db.get<[string]>(this.#sql.front, host, limit + taken.size)!;
    const ids = (JSON.parse(front) as number[]).filter((id) => !taken.has(id)).slice(0, limit);
    for (const id of ids) taken.add(id);
    if (taken.size > 0) this.#takenByHost.set(host, taken);
    return ids;
  }

  remove(member: Member): void {
    const { id, url } = member;
    const host = hostOf(url);
    this.#change(this.#sql.remove, member);
    const taken = this.#takenByHost.get(host);
    if (taken?.delete(id) && taken.size === 0) this.#takenByHost.delete(host);
  }

  /** Makes what was taken wait again: from one host, or from all. */
  forgetTaken(host?: string): void {
    if (host === undefined) this.#takenByHost.clear();
    else this.#takenByHost.delete(host);
  }

  /** Few turns are negative. Asking for both at once would have SQLite build a table of the two. */
  #change(sql: string, member: Member, ...more: number[]): void {
    const [host, priority] = [hostOf(member.url), this.#priorityOf(member)];
    if (this.#db.run(sql, host, priority, member.id, ...more) === 0)
      this.#db.run(sql, host, priority, -member.id, ...more);
  }

  #priorityOf({ queuedPriority = 0 }: Member): number {
    return this.table === 'queue' ? queuedPriority : 0;
  }
}
