import type { Query, SearchTable, Sql, Value } from '../sql/sql.js';
import type { StateFile } from './state-file.js';

const SEARCH_TABLE: SearchTable = {
  insert: (query, id, { title, text, anchors }) =>
    query('INSERT INTO search (rowid, title, text, anchors) VALUES ($1, $2, $3, $4)', id, title, text, anchors),
  remove: (query, id) => query('DELETE FROM search WHERE rowid = $1', id),
  insertStems: (query, section, stems) =>
    query('INSERT INTO section_stems (rowid, stems) VALUES ($1, $2)', section, stems),
  removeStems: (query, first, last) =>
    query('DELETE FROM section_stems WHERE rowid IN (SELECT id FROM sections WHERE id BETWEEN $1 AND $2)', first, last),
  sectionsWith: (query, stem) => query('SELECT rowid FROM section_stems WHERE section_stems MATCH $1', `"${stem}"`),
  match: (query, phrases, rankWeight, limit) =>
    query(
      // The numbers weigh the title, the text and the anchors.
      `SELECT id, url, -bm25(search, 16, 1, 8) * (1 + $2 * relative_rank / (relative_rank + 1)) AS score, hash
        FROM search CROSS JOIN indexed ON id = search.rowid WHERE search MATCH $1 ORDER BY score DESC, url LIMIT $3`,
      phrases.map((terms) => `"${terms.join(' ')}"`).join(' '),
      rankWeight,
      limit,
    ),
};

/** A file has one writer, which does one thing at a time, so a transaction may span several awaits. */
export function sqliteSql({ db, log, closeWhole }: StateFile): Sql {
  const query: Query = async <Row>(statement: string, ...values: Value[]) =>
    db.all(statement.replace(/\$(?=\d)/g, '?'), ...values) as Row[];
  async function undoneOnFailure<T>(work: (query: Query) => Promise<T>): Promise<T> {
    try {
      return await work(query);
    } finally {
      db.abandonTransaction();
    }
  }
  return {
    name: db.name,
    query,
    list: 'json_each($1) j',
    entries: 'json_each($1) j',
    searchTable: SEARCH_TABLE,
    isWritable: log !== undefined,
    hasTable: async (name) => db.get('SELECT 1 FROM sqlite_schema WHERE name = ?', name) !== undefined,
    atomically: (work) =>
      undoneOnFailure(async () => {
        db.run('BEGIN IMMEDIATE');
        const result = await work(query);
        db.run('COMMIT');
        return result;
      }),
    indexing: undoneOnFailure,
    close: closeWhole,
  };
}
