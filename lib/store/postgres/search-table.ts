// A tsvector is written from our own terms, so no dictionary or locale has a say. It cannot hold all of a long page, nor the
// places that a phrase needs. So it finds the candidates, and the page's full list of terms decides wherever that matters.
import { listAt } from '../../core/collections/lists.js';
import type { SearchEntry, SearchTable } from '../sql/sql.js';
import { json } from './values.js';

/** No query holds this term. It ends each field, and in a vector it marks a page that did not fit. */
const MARK = '¶';
const LONGEST_LEXEME = 200;
const MOST_PLACES = 32;
const MOST_VECTOR_BYTES = 900_000;
const WEIGHTS: [keyof SearchEntry, string][] = [
  ['title', 'A'],
  ['anchors', 'B'],
  ['text', 'D'],
];

const lexemeOf = (term: string): string => `'${term.slice(0, LONGEST_LEXEME)}'`;

function columnsOf(entry: SearchEntry): [isCut: number, vector: string, terms: string] {
  const places = new Map<string, string[]>();
  const fields = WEIGHTS.map(([field, weight]) => {
    const terms = entry[field].match(/[a-z0-9\x80-\uffff]+/g) ?? [];
    for (const term of terms) {
      const list = listAt(places, lexemeOf(term));
      // The places only count the occurrences, for the score.
      if (list.length < MOST_PLACES) list.push(`${list.length + 1}${weight}`);
    }
    return terms.join(' ');
  });
  places.delete(lexemeOf(MARK));
  let bytes = 0;
  const fitting = [...places].filter(
    ([lexeme, list]) => (bytes += Buffer.byteLength(lexeme) + 2 * list.length + 8) < MOST_VECTOR_BYTES,
  );
  const isCut = fitting.length < places.size;
  const vector = fitting.map(([lexeme, list]) => `${lexeme}:${list.join()}`).join(' ');
  return [Number(isCut), isCut ? `${vector} ${lexemeOf(MARK)}` : vector, ` ${fields.join(` ${MARK} `)} `];
}

export const SEARCH_TABLE: SearchTable = {
  insert: (query, id, entry) => query('INSERT INTO search VALUES ($1, $2, $3, $4)', id, ...columnsOf(entry)),
  remove: (query, id) => query('DELETE FROM search WHERE id = $1', id),
  insertStems: (query, section, stems) =>
    query("INSERT INTO section_stems VALUES ($1, string_to_array($2, ' '))", section, stems),
  removeStems: (query, first, last) => query('DELETE FROM section_stems WHERE id BETWEEN $1 AND $2', first, last),
  sectionsWith: (query, stem) => query('SELECT id FROM section_stems WHERE stems @> ARRAY[$1::text]', stem),
  match(query, phrases, rankWeight, limit) {
    const lexemes = phrases.flat().map(lexemeOf);
    const isPlain = phrases.every((terms) => terms.length === 1 && terms[0]!.length < LONGEST_LEXEME);
    return query(
      // 33 has the score divided by the logarithm of the length, and then kept below 1.
      `SELECT id, url, ts_rank_cd('{0.1, 0, 0.8, 1}', vector, $2::tsquery, 33) * (1 + $3 * relative_rank / (relative_rank + 1)) AS score, hash
        FROM search JOIN indexed USING (id)
        WHERE vector @@ $1::tsquery AND CASE WHEN $5 AND NOT is_cut THEN true
          ELSE (SELECT bool_and(strpos(terms, phrase) > 0) FROM json_array_elements_text($6) phrase) END
        ORDER BY score DESC, url LIMIT $4`,
      `(${lexemes.join(' & ')}) | ${lexemeOf(MARK)}`,
      lexemes.join(' | '),
      rankWeight,
      limit,
      Number(isPlain),
      json(phrases.map((terms) => ` ${terms.join(' ')} `)),
    );
  },
};
