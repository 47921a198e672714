import { type Query, readMeta, type SearchEntry, type Sql, writeMeta } from './sql.js';

/** `partial` when a build was cut short, or the crawl has changed since. Undefined without an index. */
export type IndexState = 'partial' | 'complete';

export function indexState(query: Query): Promise<IndexState | undefined> {
  return readMeta(query, 'index');
}

export function setIndexState(query: Query, state: IndexState): Promise<void> {
  return writeMeta(query, 'index', state);
}

export async function markIndexStale({ query }: Sql): Promise<void> {
  if (await indexState(query)) await setIndexState(query, 'partial');
}

export async function indexedText({ query }: Sql, id: number): Promise<[title: string, text: string]> {
  return (await query<[string, string]>('SELECT title, text FROM texts WHERE id = $1', id))[0]!;
}

/** A section's id is that of its page times this, plus its place there. */
const MOST_SECTIONS = 2 ** 16;

export const pageOfSection = (section: number): number => Math.floor(section / MOST_SECTIONS);

export interface IndexedSection {
  url: string;
  headings: string[];
  text: string;
  stems: string[];
}

export type StoredSection = Omit<IndexedSection, 'stems'> &
  Pick<IndexedPage, 'id' | 'title' | 'relativeRank'> & { sectionsOfPage: number };

/** Undefined for an index from before there were sections. */
export function sectionCount({ query }: Sql): Promise<number | undefined> {
  return readMeta(query, 'sections');
}

export async function sectionsAt({ query, list }: Sql, ids: readonly number[]): Promise<StoredSection[]> {
  const rows = await query<[number, string, string, string, string, number, number]>(
    `SELECT s.id, s.url, s.headings, s.text, t.title, i.relative_rank,
        (SELECT max(id) FROM sections WHERE id < (t.id + 1) * ${MOST_SECTIONS})
      FROM ${list} CROSS JOIN sections s CROSS JOIN texts t CROSS JOIN indexed i
      WHERE s.id = CAST(j.value AS bigint) AND t.id = s.id / ${MOST_SECTIONS} AND i.id = t.id`,
    JSON.stringify(ids),
  );
  return rows.map(([id, url, headings, text, title, relativeRank, last]) => ({
    sectionsOfPage: (last % MOST_SECTIONS) + 1,
    id,
    url,
    headings: JSON.parse(headings) as string[],
    text,
    title,
    relativeRank,
  }));
}

export interface IndexedPage {
  id: number;
  url: string;
  title: string;
  text: string;
  relativeRank: number;
  hash: string;
  /** Changes with its content and with the anchors of the links to it. */
  signature: string;
  sections: IndexedSection[];
}

/** Writes the index, within `Sql.indexing`. */
export class IndexWriter {
  readonly #sql: Sql;
  readonly #query: Query;

  constructor(sql: Sql, query: Query) {
    this.#sql = sql;
    this.#query = query;
  }

  async inTransaction<T>(work: () => Promise<T>): Promise<T> {
    await this.#query('BEGIN');
    const result = await work();
    await this.#query('COMMIT');
    return result;
  }

  async indexed(): Promise<Map<number, [signature: string, relativeRank: number]>> {
    const rows = await this.#query<[number, string, number]>('SELECT id, signature, relative_rank FROM indexed');
    return new Map(rows.map(([id, ...known]) => [id, known]));
  }

  async setState(state: IndexState): Promise<void> {
    await setIndexState(this.#query, state);
    if (state === 'complete')
      await writeMeta(this.#query, 'sections', (await this.#query<[number]>('SELECT count(*) FROM sections'))[0]![0]);
  }

  async setRank(id: number, relativeRank: number): Promise<void> {
    await this.#query('UPDATE indexed SET relative_rank = $2 WHERE id = $1', id, relativeRank);
  }

  async remove(id: number): Promise<void> {
    if ((await this.#query('DELETE FROM indexed WHERE id = $1 RETURNING id', id)).length === 0) return;
    await this.#sql.searchTable.remove(this.#query, id);
    await this.#query('DELETE FROM texts WHERE id = $1', id);
    const range = [id * MOST_SECTIONS, (id + 1) * MOST_SECTIONS - 1] as const;
    await this.#sql.searchTable.removeStems(this.#query, ...range);
    await this.#query('DELETE FROM sections WHERE id BETWEEN $1 AND $2', ...range);
  }

  async put(
    { id, url, title, text, relativeRank, hash, signature, sections }: IndexedPage,
    terms: SearchEntry,
  ): Promise<void> {
    await this.remove(id);
    await this.#sql.searchTable.insert(this.#query, id, terms);
    await this.#query('INSERT INTO texts VALUES ($1, $2, $3)', id, title, text);
    await this.#query('INSERT INTO indexed VALUES ($1, $2, $3, $4, $5)', id, url, relativeRank, hash, signature);
    for (const [at, { url, headings, text, stems }] of sections.slice(0, MOST_SECTIONS).entries()) {
      const section = id * MOST_SECTIONS + at;
      await this.#query('INSERT INTO sections VALUES ($1, $2, $3, $4)', section, url, JSON.stringify(headings), text);
      await this.#sql.searchTable.insertStems(this.#query, section, stems.join(' '));
    }
  }

  /** Lists the anchors of the links to each page in a temporary table, since there can be more than fit in memory. */
  async listAnchors(batches: AsyncIterable<[page: number, anchor: string][]>): Promise<void> {
    await this.#query('CREATE TEMP TABLE IF NOT EXISTS inbound (page integer, anchor text)');
    await this.#query('DELETE FROM inbound');
    const cells = 'CAST(substr(j.value, 1, 10) AS integer), substr(j.value, 11)';
    for await (const batch of batches) {
      const items = batch.map(([page, anchor]) => String(page).padStart(10, '0') + anchor);
      await this.#query(`INSERT INTO inbound SELECT ${cells} FROM ${this.#sql.list}`, JSON.stringify(items));
    }
    await this.#query('CREATE INDEX IF NOT EXISTS inbound_by_page ON inbound (page)');
  }

  anchorsOf(pages: readonly number[]): Promise<[page: number, anchor: string][]> {
    const statement = `SELECT DISTINCT page, anchor FROM ${this.#sql.list} CROSS JOIN inbound WHERE page = CAST(j.value AS integer)`;
    return this.#query(statement, JSON.stringify(pages));
  }
}
