import type { HostBacklog, ParkedHost } from '../host-backlog.js';
import type { Database } from './database.js';
import type { Queue } from './queue.js';

/** SQLite keeps a temporary table in a file that has no name, and that the system removes however the process ends. */
const TABLE = `PRAGMA temp_store = FILE; PRAGMA temp.journal_mode = OFF; PRAGMA temp.cache_size = -16384;
  CREATE TEMP TABLE IF NOT EXISTS parked (
    name TEXT PRIMARY KEY, waiting INTEGER, seeds INTEGER, pages INTEGER, priority REAL, turn INTEGER
  ) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS temp.line ON parked (priority DESC, turn) WHERE waiting > 0;
  DELETE FROM parked`;

const PARK = `INSERT INTO parked VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
  waiting = waiting + excluded.waiting, seeds = seeds + excluded.seeds, pages = pages + excluded.pages,
  priority = iif(waiting > 0, max(priority, excluded.priority), excluded.priority), turn = iif(waiting > 0, turn, excluded.turn)`;
const LINE = 'FROM parked WHERE waiting > 0 ORDER BY priority DESC, turn';

export class SqliteBacklog implements HostBacklog {
  readonly #db: Database;
  #queue!: Queue;
  #turns = 0;
  /** Undefined until it is asked for after a change. */
  #bestPriority: number | null | undefined;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Parks every host that has URLs in the queue, or a row in `pagesByHost`. Returns how many URLs wait. */
  restart(queue: Queue, pagesByHost: string | null): number {
    const db = this.#db;
    this.#queue = queue;
    this.#bestPriority = undefined;
    db.exec(
      `${TABLE}; INSERT INTO parked SELECT host, count(*), 0, 0, max(priority), min(abs(turn)) FROM ${queue.table} GROUP BY host`,
    );
    if (pagesByHost)
      db.exec(`INSERT INTO parked SELECT host, 0, 0, pages, 0, 0 FROM (${pagesByHost}) WHERE TRUE
        ON CONFLICT DO UPDATE SET pages = excluded.pages`);
    const [waiting, turns] = db.get<[number, number]>('SELECT total(waiting), coalesce(max(turn), 0) FROM parked')!;
    this.#turns = turns;
    return waiting;
  }

  get bestPriority(): number | null {
    if (this.#bestPriority === undefined)
      this.#bestPriority = this.#db.get<[number]>(`SELECT priority ${LINE} LIMIT 1`)?.[0] ?? null;
    return this.#bestPriority;
  }

  park(hosts: readonly ParkedHost[]): void {
    this.#bestPriority = undefined;
    this.#db.transaction(() => {
      for (const { name, waiting, seeds, pages, priority } of hosts) {
        this.#queue.forgetTaken(name);
        if (waiting + pages > 0) this.#db.run(PARK, name, waiting, seeds, pages, priority, ++this.#turns);
        else this.#db.run('UPDATE parked SET priority = ?2 WHERE name = ?1 AND priority < ?2', name, priority);
      }
    });
  }

  first(count: number): string[] {
    return this.#db.all<[string]>(`SELECT name ${LINE} LIMIT ?`, count).flat();
  }

  unpark(name: string): ParkedHost | undefined {
    const row = this.#db.get<[number, number, number, number]>(
      'SELECT waiting, seeds, pages, priority FROM parked WHERE name = ?',
      name,
    );
    if (!row) return undefined;
    this.#db.run('DELETE FROM parked WHERE name = ?', name);
    this.#bestPriority = undefined;
    const [waiting, seeds, pages, priority] = row;
    return { name, waiting, seeds, pages, priority };
  }
}
