export type Value = string | number | Uint8Array | null;
/** SQLite gives a number. */
export type Truth = number | boolean | null;

/** Runs one statement, with `$1` for the first value. Rows are arrays. */
export type Query = <Row extends unknown[]>(statement: string, ...values: Value[]) => Promise<Row[]>;

/** The terms of a page, with a space or other ASCII punctuation between them. */
export interface SearchEntry {
  title: string;
  text: string;
  anchors: string;
}

export type Match = [id: number, url: string, score: number, hash: string];

/** A database's own text search. */
export interface SearchTable {
  insert(query: Query, id: number, entry: SearchEntry): Promise<unknown>;
  remove(query: Query, id: number): Promise<unknown>;
  /** The stems of a section, with spaces between them. */
  insertStems(query: Query, section: number, stems: string): Promise<unknown>;
  removeStems(query: Query, first: number, last: number): Promise<unknown>;
  sectionsWith(query: Query, stem: string): Promise<[section: number][]>;
  /** The best pages that hold every phrase, within one field each. */
  match(query: Query, phrases: string[][], rankWeight: number, limit: number): Promise<Match[]>;
}

/** SQLite or PostgreSQL. Both have the same tables and views for results, so the statements of this folder run on either. */
export interface Sql {
  /** The state as the user wrote it, less any password. */
  readonly name: string;
  readonly query: Query;
  /** Stands in a `FROM` for the JSON list in `$1`, as rows `j` with a `value` and a `key` that orders them. */
  readonly list: string;
  /** The same for a JSON object, as rows `j` with a `key` and a `value`. */
  readonly entries: string;
  readonly searchTable: SearchTable;
  /** It was opened for more than reading, so it has the latest format. */
  readonly isWritable: boolean;
  hasTable(name: string): Promise<boolean>;
  /** Where several workers write: how many steps the crawl had taken, as `query` sees it. */
  steps?(): Promise<number>;
  /** One transaction, beside no other write to the crawl. It may be run again from its start. */
  atomically<T>(work: (query: Query) => Promise<T>): Promise<T>;
  /** Work with transactions and temporary tables of its own, beside no other such work. It may be run again too. */
  indexing<T>(work: (query: Query) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

export async function readMeta<T>(query: Query, key: string): Promise<T | undefined> {
  const [row] = await query<[string]>('SELECT value FROM meta WHERE key = $1', key);
  return row && (JSON.parse(row[0]) as T);
}

export async function writeMeta(query: Query, key: string, value: unknown): Promise<void> {
  const upsert = 'INSERT INTO meta VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET value = excluded.value';
  await (value === undefined
    ? query('DELETE FROM meta WHERE key = $1', key)
    : query(upsert, key, JSON.stringify(value)));
}

/** Runs a query that takes the last id and gives the next rows in order of their first column, until none is left. */
export async function* paged<Row extends [number, ...unknown[]]>(
  query: Query,
  statement: string,
  after = 0,
): AsyncGenerator<Row[]> {
  for (let rows; (rows = await query<Row>(statement, after)).length > 0; after = rows.at(-1)![0]) yield rows;
}
