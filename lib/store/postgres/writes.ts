import type { Query } from '../sql/sql.js';
import { json } from './values.js';

const ROWS_A_STATEMENT = 4096;

/** The rows of a kind, in the shape of a table. */
const rowsAs = (table: string): string => `json_populate_recordset(NULL::${table}, $) n`;
const IDS = 'ANY (ARRAY(SELECT json_array_elements_text($)::bigint))';

/** What nearly every step writes. No two touch the same row, so they go in one statement. */
const COMMON = {
  newUrls: `INSERT INTO urls SELECT * FROM ${rowsAs('urls')}`,
  spellings: `INSERT INTO spellings SELECT * FROM ${rowsAs('spellings')}`,
  changedUrls: `UPDATE urls u SET standing = n.standing, depth = n.depth, hops = n.hops, is_listed = n.is_listed,
    is_in = n.is_in, is_settled = n.is_settled, priority = n.priority, suspicion = n.suspicion
    FROM ${rowsAs('urls')} WHERE u.id = n.id`,
  queued: `INSERT INTO queue SELECT * FROM ${rowsAs('queue')} ON CONFLICT DO NOTHING`,
  raised: `UPDATE queue q SET priority = n.priority FROM ${rowsAs('queue')}
    WHERE q.ctid = (SELECT ctid FROM queue WHERE id = n.id)`,
  dequeued: `DELETE FROM queue WHERE id = ${IDS}`,
  newRevisits: `INSERT INTO revisits SELECT * FROM ${rowsAs('revisits')} ON CONFLICT DO NOTHING`,
  revisited: `DELETE FROM revisits WHERE id = ${IDS}`,
  outside: `INSERT INTO outside SELECT * FROM ${rowsAs('outside')}`,
  results: `INSERT INTO results SELECT * FROM ${rowsAs('results')}`,
  staged: `INSERT INTO staged SELECT * FROM ${rowsAs('staged')} ON CONFLICT DO NOTHING`,
  bodies: `INSERT INTO bodies SELECT * FROM ${rowsAs('bodies')}`,
  facts: `INSERT INTO facts SELECT * FROM ${rowsAs('facts')}`,
  contents: `INSERT INTO contents SELECT * FROM ${rowsAs('contents')}
    ON CONFLICT (id) DO UPDATE SET content_hash = excluded.content_hash, recipe = excluded.recipe, json = excluded.json`,
  unread: `INSERT INTO unread SELECT * FROM ${rowsAs('unread')}
    ON CONFLICT (id) DO UPDATE SET worker = excluded.worker, fields = excluded.fields`,
  flags: "INSERT INTO meta SELECT json_array_elements_text($), 'true' ON CONFLICT DO NOTHING",
  feeds: `INSERT INTO feeds SELECT * FROM ${rowsAs('feeds')} ON CONFLICT DO NOTHING`,
  landings: 'INSERT INTO landings (url) SELECT json_array_elements_text($)',
  hosts: `INSERT INTO hosts AS h (key, name, domain, waiting, pages, has_work, page_id)
    SELECT key, name, domain, waiting, pages, waiting > 0, page_id FROM ${rowsAs('hosts')}
    ON CONFLICT (key) DO UPDATE SET waiting = h.waiting + excluded.waiting, pages = h.pages + excluded.pages,
      has_work = h.waiting + excluded.waiting > 0, page_id = coalesce(excluded.page_id, h.page_id)`,
  leases: `INSERT INTO leases (domain, name) SELECT domain, name FROM ${rowsAs('leases')}
    WHERE (SELECT 1 FROM leases WHERE domain = n.domain) IS NULL ON CONFLICT DO NOTHING`,
  totals: `UPDATE totals t SET steps = t.steps + 1, last_id = n.last_id, pages = t.pages + n.pages,
    failed = t.failed + n.failed, done = t.done + n.done, waiting = t.waiting + n.waiting FROM ${rowsAs('totals')}`,
  worker: `UPDATE workers w SET last_step = n.last_step, allowance = greatest(w.allowance - n.allowance, 0)
    FROM ${rowsAs('workers')} WHERE w.id = n.id`,
};

const REMOVE_RESULTS = `WITH gone AS (DELETE FROM results WHERE id = ${IDS} RETURNING id),
  facts AS (DELETE FROM facts WHERE id = ANY (ARRAY(SELECT id FROM gone)))
  DELETE FROM bodies WHERE id = ANY (ARRAY(SELECT id FROM gone))`;

const BEFORE = { replaced: REMOVE_RESULTS };

/** These may touch rows that the common writes have made. */
const AFTER = {
  standing: `UPDATE results r SET fetched_at = n.fetched_at, interval_ms = n.interval_ms,
    failing_since = n.failing_since, detail = n.detail FROM ${rowsAs('results')} WHERE r.id = n.id`,
  inLoop: `UPDATE results SET is_in_loop = true WHERE id = ${IDS}`,
  forgotten: REMOVE_RESULTS,
  reorderedHosts: `UPDATE hosts h SET priority = coalesce((SELECT max(priority) FROM queue WHERE host = h.key), 0)
    WHERE key = ANY (ARRAY(SELECT json_array_elements_text($)))`,
  limitedDomains: `UPDATE hosts h SET has_work = false FROM ${rowsAs('hosts')}
    WHERE h.domain = n.domain AND h.has_work AND (SELECT sum(pages) FROM hosts WHERE domain = n.domain) >= n.pages`,
};

type Kind = keyof typeof BEFORE | keyof typeof COMMON | keyof typeof AFTER;

/** Gathers the rows that a step writes, to send them in as few statements as can be. */
export class Writes {
  readonly #rows: Partial<Record<string, unknown[]>> = {};

  add(kind: Kind, row: object | number | string): void {
    (this.#rows[kind] ??= []).push(row);
  }

  /** The rows travel as parameters, since the server logs the text of a statement that fails. */
  async send(query: Query): Promise<void> {
    const singly = (group: object): [string, string][][] => Object.entries(group).map((entry) => [entry]);
    for (const group of [...singly(BEFORE), Object.entries(COMMON), ...singly(AFTER)]) {
      for (let due; (due = group.filter(([kind]) => this.#rows[kind]?.length)).length > 0; ) {
        const statements = due.map(([, statement], at) => statement.replace('$', () => `$${at + 1}`));
        const together = `WITH ${statements.map((statement, at) => `w${at} AS (${statement})`).join()} SELECT`;
        const values = due.map(([kind]) => json(this.#rows[kind]!.splice(0, ROWS_A_STATEMENT)));
        await query(due.length > 1 ? together : statements[0]!, ...values);
      }
    }
  }
}
