import { InputError } from '../input-error.js';
import { readStateFile } from '../store/open-state.js';
import type { Database } from '../store/sqlite/database.js';
import { hasIndex } from './index-state.js';
import { snippetOf } from './snippet.js';
import { folded, phrasePattern, termsOf } from './terms.js';

export interface Hit {
  url: string;
  title: string;
  score: number;
  snippet: string;
  /** How often each word or phrase of the query stands in the page's text. */
  counts: Record<string, number>;
}

export interface SearchOptions {
  /** Default 10. */
  limit?: number;
  /** @internal 0 leaves PageRank out of the order. */
  rankWeight?: number;
}

export const DEFAULT_LIMIT = 10;
const MAX_TERMS = 64;
const RANK_WEIGHT = 0.2;
/** The weights of title, text and anchors. */
const BM25 = 'bm25(search, 16, 1, 8)';

/** The pages that hold every word, best first. In a list an item with spaces is a phrase; in one text, quotes make one. */
export async function search(
  state: string,
  words: string | readonly string[],
  options: SearchOptions = {},
): Promise<Hit[]> {
  const { store } = readStateFile(state, {});
  try {
    return searchIn(store.db, words, options);
  } finally {
    store.close();
  }
}

/** @internal Says which command would give the state what it lacks. */
export function withoutKeptPages(db: Database): InputError {
  return db.refusal(
    `its pages were not kept; to fetch and index them, run: crawlrank recrawl ${db.name} --all --index`,
  );
}

/** @internal */
export function searchIn(db: Database, words: string | readonly string[], options: SearchOptions): Hit[] {
  const { limit = DEFAULT_LIMIT, rankWeight = RANK_WEIGHT } = options;
  if (!Number.isInteger(limit) || limit < 1) throw new InputError('limit: expected a whole number, 1 or more');
  if (!hasIndex(db)) {
    if (!db.get('SELECT 1 FROM bodies')) throw withoutKeptPages(db);
    throw db.refusal(`it has no search index; to build one, run: crawlrank index ${db.name}`);
  }
  const written =
    typeof words === 'string' ? Array.from(words.matchAll(/"([^"]*)"|\S+/g), (it) => it[1] ?? it[0]) : words;
  const phrases = written.map((word) => ({ word, terms: termsOf(word) })).filter(({ terms }) => terms.length > 0);
  if (phrases.length === 0) return [];
  if (phrases.flatMap(({ terms }) => terms).length > MAX_TERMS)
    throw new InputError(`a query may have ${MAX_TERMS} terms at most`);

  const query = phrases.map(({ terms }) => `"${terms.join(' ')}"`).join(' ');
  return bestDistinct(db, query, limit, rankWeight).map(([id, url, score]) => {
    const [title, text] = db.get<[string, string]>('SELECT title, text FROM texts WHERE id = ?', id)!;
    const haystack = folded(text);
    const places = phrases.map(({ terms }) =>
      Array.from(haystack.matchAll(phrasePattern(terms)), (match) => match.index),
    );
    // The rarest word shows best why the page was found.
    const [place = 0] = places.filter((list) => list.length > 0).sort((a, b) => a.length - b.length)[0] ?? [];
    const counts = Object.fromEntries(phrases.map(({ word }, at) => [word, places[at]!.length]));
    return { url, title, score, snippet: snippetOf(text, place), counts };
  });
}

type Match = [id: number, url: string, score: number, hash: string];

/** Of pages with the same bytes, the best stands for all. */
function bestDistinct(db: Database, query: string, limit: number, rankWeight: number): Match[] {
  const sql = `
    SELECT id, url, -${BM25} * (1 + ?2 * relative_rank / (relative_rank + 1)) AS score, hash
    FROM search CROSS JOIN indexed ON id = search.rowid WHERE search MATCH ?1 ORDER BY score DESC, url LIMIT ?3`;
  for (let fetched = Math.min(limit, 2 ** 30) * 4; ; fetched *= 8) {
    const matches = db.all<Match>(sql, query, rankWeight, fetched);
    const seen = new Set<string>();
    const distinct = matches.filter(([, , , hash]) => !seen.has(hash) && seen.add(hash));
    if (distinct.length >= limit || matches.length < fetched) return distinct.slice(0, limit);
  }
}
