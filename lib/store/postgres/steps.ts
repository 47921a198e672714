import { slices } from '../../core/collections/lists.js';
import { Step } from '../admission.js';
import type { Update } from '../settling.js';
import { type SeedCells, seedOf } from '../sql/reader.js';
import { paged, type Query } from '../sql/sql.js';
import type { StateStore } from '../sql/state-store.js';
import type { Changes, Rules } from '../store.js';
import type { Connection } from './connection.js';
import { locked } from './crawl-lock.js';
import type { Membership } from './membership.js';
import { ResultRows } from './result-rows.js';
import { json, keyOf } from './values.js';
import { type SharedEntry, WorkingSet } from './working-set.js';

export interface Work extends Update<SharedEntry, ResultRows> {
  entries: WorkingSet;
  query: Query;
  /** By the database's clock. */
  now: number;
  /** The worker was taken for dead, and what it had taken is no longer its to store. */
  isFenced: boolean;
}

/** The ends of the two lists that the scope is made from. */
export const LAST_OPENINGS =
  '(SELECT coalesce(max(position), 0) FROM seeds), (SELECT coalesce(max(position), 0) FROM landings)';
export type Openings = [lastSeed: number, lastLanding: number];

/** Runs the store's atomic steps, each under the crawl's lock and with the scope as all workers have left it. */
export class Steps {
  /** Those of the last step. */
  rules!: Rules;
  phase: StateStore['phase'] = 'crawl';
  /** How far the rules know the seeds and landings. */
  known: Openings = [0, 0];
  /** Other workers have added some since. */
  hasNews = false;
  readonly #connection: Connection;
  readonly #membership: Membership;
  /** Scope keys that have opened. Whoever opened them may have died before it admitted their URLs, so all who learn do. */
  readonly #unswept = new Set<string>();
  #serial = 0;

  constructor(connection: Connection, membership: Membership) {
    this.#connection = connection;
    this.#membership = membership;
  }

  get isRevisiting(): boolean {
    return this.phase === 'revisit';
  }

  /** `urls` are loaded before `write` runs. */
  run(
    rules: Rules,
    write: (work: Work) => Promise<void>,
    { isBrief = true, urls = [] as string[] } = {},
  ): Promise<Changes> {
    this.rules = rules;
    const { id } = this.#membership;
    const serial = ++this.#serial;
    const opening = `SELECT last_id, now_ms(), (SELECT last_step FROM workers WHERE id = ${id}), ${LAST_OPENINGS} FROM totals`;
    type Opening = [lastId: number, now: number, lastStep: number | null, ...Openings];
    let changes: Changes;
    let swept: string[] = [];
    return locked(
      this.#connection,
      { opening, isBrief },
      async (query, [lastId, now, lastStep, ...openings]: Opening) => {
        // The connection was lost between the commit and its answer.
        if (lastStep === serial) return;
        if (lastStep === null) this.#membership.noteFenced();
        await this.#learn(query, rules, openings);
        const entries = new WorkingSet(query, lastId, this.isRevisiting);
        await entries.load(urls);
        const results = new ResultRows(entries, id, now, this.isRevisiting);
        const work = {
          step: new Step(entries, results, rules, this.isRevisiting),
          entries,
          results,
          query,
          now,
          isFenced: lastStep === null,
        };
        await write(work);
        await sweep(work, (swept = [...this.#unswept]), rules);
        for (let lowered; (lowered = work.step.lowered).length > 0; work.step.spread(lowered))
          await entries.loadOnward(lowered);
        changes = work.step.finish();
        for (const url of changes.landings) if (!rules.isInScope(url)) entries.writes.add('landings', url);
        entries.writes.add('worker', { id, last_step: serial, allowance: entries.counts.pages });
        await entries.flush(rules);
      },
    ).then(() => {
      for (const key of swept) this.#unswept.delete(key);
      return changes;
    });
  }

  async #learn(query: Query, rules: Rules, [lastSeed, lastLanding]: Openings): Promise<void> {
    const open = (...news: Parameters<NonNullable<Rules['learn']>>): void =>
      rules.learn?.(...news).forEach((key) => this.#unswept.add(key));
    const after = (table: string): string => `SELECT * FROM ${table} WHERE position > $1 ORDER BY position LIMIT 4096`;
    if (lastSeed > this.known[0])
      for await (const rows of paged<SeedCells>(query, after('seeds'), this.known[0])) open(rows.map(seedOf), []);
    if (lastLanding > this.known[1]) {
      for await (const rows of paged<[number, string]>(query, after('landings'), this.known[1]))
        open(
          [],
          rows.map(([, url]) => url),
        );
    }
    this.known = [lastSeed, lastLanding];
    this.hasNews = false;
  }
}

/** Admits the URLs under these scope keys that have come into scope. */
export async function sweep({ step, entries, query }: Work, scopeKeys: readonly string[], rules: Rules): Promise<void> {
  for (const keys of slices(scopeKeys.map(keyOf), 4096)) {
    const underKeys = 'scope_key = ANY (ARRAY(SELECT json_array_elements_text($1)))';
    const rows = await query<[number]>(`SELECT id FROM outside WHERE ${underKeys} ORDER BY id`, json(keys));
    const admitted = (await entries.loadIds(rows.flat())).filter(({ url }) => rules.isInScope(url));
    if (admitted.length === 0) continue;
    for (const entry of admitted) step.admit(entry);
    const isAdmitted = 'id IN (SELECT json_array_elements_text($2)::bigint)';
    await query(
      `DELETE FROM outside WHERE ${underKeys} AND (${isAdmitted}) IS TRUE`,
      json(keys),
      json(admitted.map(({ id }) => id)),
    );
  }
}
