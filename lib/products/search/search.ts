import { InputError } from '../../core/input-error.js';
import { reading } from '../../store/open-state.js';
import { hasKeptPages } from '../../store/sql/kept-pages.js';
import { indexState, indexedText } from '../../store/sql/search-index.js';
import type { Match, Sql } from '../../store/sql/sql.js';
import { refusal } from '../../store/state-name.js';
import { folded, phrasePattern, termsOf } from './terms.js';

const BEFORE = 60;
const LENGTH = 200;

/** The place in a text that corresponds to a place in its folded form. */
function unfoldedPlace(text: string, foldedPlace: number): number {
  let at = 0;
  let left = foldedPlace;
  for (const step of [1024, 16]) {
    for (let size; at + step < text.length && (size = folded(text.slice(at, at + step)).length) <= left; at += step)
      left -= size;
  }
  return at;
}

/** A line of the text around a match, cut at spaces where it has them. */
function snippetOf(text: string, foldedPlace: number): string {
  const start = Math.max(unfoldedPlace(text, foldedPlace) - BEFORE, 0);
  const piece = text.slice(start, start + LENGTH).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
  const opened = start > 0 ? `…${piece.replace(/^\S{0,20} /, '')}` : piece;
  return start + LENGTH < text.length ? `${opened.replace(/ \S{0,20}$/, '')}…` : opened;
}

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
export const MAX_TERMS = 64;
const RANK_WEIGHT = 0.2;

/** The pages that hold every word, best first. In a list an item with spaces is a phrase; in one text, quotes make one. */
export async function search(
  state: string,
  words: string | readonly string[],
  options: SearchOptions = {},
): Promise<Hit[]> {
  return reading(state, {}, ({ store }) => searchIn(store.sql, words, options));
}

/** @internal Says which command would give the state what it lacks. */
export function withoutKeptPages(sql: Sql): InputError {
  const command = `crawlrank recrawl ${sql.name} --all --index`;
  return refusal(sql, `its pages were not kept; to fetch and index them, run: ${command}`);
}

/** @internal */
export function withoutIndex(sql: Sql, what: string): InputError {
  return refusal(sql, `${what}; to build one, run: crawlrank index ${sql.name}`);
}

/** @internal Throws unless the state can answer. */
export async function checkQuery(sql: Sql, limit: number): Promise<void> {
  if (!Number.isInteger(limit) || limit < 1) throw new InputError('limit: expected a whole number, 1 or more');
  if (await indexState(sql.query)) return;
  throw (await hasKeptPages(sql)) ? withoutIndex(sql, 'it has no search index') : withoutKeptPages(sql);
}

/** @internal */
export async function indexWarning(sql: Sql): Promise<string | null> {
  const isBehind = (await indexState(sql.query)) === 'partial';
  return isBehind ? `the index is behind the crawl; to update it, run: crawlrank index ${sql.name}` : null;
}

/** @internal */
export async function searchIn(sql: Sql, words: string | readonly string[], options: SearchOptions): Promise<Hit[]> {
  const { limit = DEFAULT_LIMIT, rankWeight = RANK_WEIGHT } = options;
  await checkQuery(sql, limit);
  const written =
    typeof words === 'string' ? Array.from(words.matchAll(/"([^"]*)"|\S+/g), (it) => it[1] ?? it[0]) : words;
  const phrases = written.map((word) => ({ word, terms: termsOf(word) })).filter(({ terms }) => terms.length > 0);
  if (phrases.length === 0) return [];
  if (phrases.flatMap(({ terms }) => terms).length > MAX_TERMS)
    throw new InputError(`a query may have ${MAX_TERMS} terms at most`);

  const hits: Hit[] = [];
  const query = phrases.map(({ terms }) => terms);
  for (const [id, url, score] of await bestDistinct(sql, query, limit, rankWeight)) {
    const [title, text] = await indexedText(sql, id);
    const haystack = folded(text);
    const places = phrases.map(({ terms }) =>
      Array.from(haystack.matchAll(phrasePattern(terms)), (match) => match.index),
    );
    // The rarest word shows best why the page was found.
    const [place = 0] = places.filter((list) => list.length > 0).sort((a, b) => a.length - b.length)[0] ?? [];
    const counts = Object.fromEntries(phrases.map(({ word }, at) => [word, places[at]!.length]));
    hits.push({ url, title, score, snippet: snippetOf(text, place), counts });
  }
  return hits;
}

/** Of pages with the same bytes, the best stands for all. */
async function bestDistinct(sql: Sql, phrases: string[][], limit: number, rankWeight: number): Promise<Match[]> {
  for (let fetched = Math.min(limit, 2 ** 30) * 4; ; fetched *= 8) {
    const matches = await sql.searchTable.match(sql.query, phrases, rankWeight, fetched);
    const seen = new Set<string>();
    const distinct = matches.filter(([, , , hash]) => !seen.has(hash) && seen.add(hash));
    if (distinct.length >= limit || matches.length < fetched) return distinct.slice(0, limit);
  }
}
