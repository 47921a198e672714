// Ranks sections by BM25. The database only says which sections have a stem, so SQLite and PostgreSQL give the same answers.
import { plainText, linkShareOf } from '../../core/facts/content.js';
import { InputError } from '../../core/input-error.js';
import { reading } from '../../store/open-state.js';
import { pageOfSection, type StoredSection, sectionCount, sectionsAt } from '../../store/sql/search-index.js';
import type { Sql } from '../../store/sql/sql.js';
import { checkQuery, MAX_TERMS, type SearchOptions, withoutIndex } from './search.js';
import { asHeading, stemsOf } from './stems.js';

export interface Answer {
  /** With the fragment of the section's heading. */
  url: string;
  title: string;
  headings: string[];
  /** Markdown. */
  text: string;
  score: number;
}

export type AskOptions = Pick<SearchOptions, 'limit'>;

export const DEFAULT_ANSWERS = 5;
/** So many sections are read and scored in full. */
const CANDIDATES = 400;
const [K1, B] = [1.2, 0.5];
const USUAL_LENGTH = 120;
/** A stem there counts as this many in the text. */
const [TITLE_WEIGHT, HEADING_WEIGHT] = [2, 3];
/** For two stems that follow each other as they do in the question, for the page's other sections, and for PageRank. */
const [PAIR_WEIGHT, PAGE_WEIGHT, RANK_WEIGHT] = [0.3, 1, 0.1];
/** As `B` does for a section, this keeps a long page from matching by its length. */
const PAGE_B = 0.2;
const LINK_PENALTY = 0.6;

/** The sections that best answer a question in plain words, one for each page. */
export function ask(state: string, question: string, options: AskOptions = {}): Promise<Answer[]> {
  return reading(state, {}, ({ store }) => askIn(store.sql, question, options));
}

const addTo = (sums: Map<number, number>, key: number, value: number): unknown =>
  sums.set(key, (sums.get(key) ?? 0) + value);

function scoreOf(
  { title, headings, text }: StoredSection,
  asked: readonly string[],
  rarity: Map<string, number>,
): number {
  const [inTitle, inHeadings, inText] = [title, headings.slice(-2).join(' '), plainText(text)].map(stemsOf) as [
    string[],
    string[],
    string[],
  ];
  const pairs = new Set(inText.slice(1).map((stem, at) => `${inText[at]} ${stem}`));
  let score = 0;
  for (const [stem, weight] of rarity) {
    const count = inText.filter((it) => it === stem).length / (1 - B + (B * inText.length) / USUAL_LENGTH);
    const frequency =
      count + TITLE_WEIGHT * Number(inTitle.includes(stem)) + HEADING_WEIGHT * Number(inHeadings.includes(stem));
    score += (weight * frequency) / (frequency + K1);
  }
  for (const [at, stem] of asked.entries())
    if (pairs.has(`${stem} ${asked[at + 1]}`))
      score += PAIR_WEIGHT * Math.min(rarity.get(stem)!, rarity.get(asked[at + 1]!)!);
  return score;
}

/** @internal */
export async function askIn(sql: Sql, question: string, { limit = DEFAULT_ANSWERS }: AskOptions): Promise<Answer[]> {
  await checkQuery(sql, limit);
  const count = await sectionCount(sql);
  if (count === undefined) throw withoutIndex(sql, 'it has no index of sections, which --index makes');
  if (typeof question !== 'string') throw new InputError('ask: expected the question as text');
  const asked = stemsOf(question);
  if (new Set(asked).size > MAX_TERMS) throw new InputError(`a question may have ${MAX_TERMS} words at most`);

  const rarity = new Map<string, number>();
  const ofSections = new Map<number, number>();
  /** For each stem, in how many sections of each page it stands. */
  const spread = new Map<string, Map<number, number>>();
  for (const stem of new Set(asked)) {
    const sections = (await sql.searchTable.sectionsWith(sql.query, stem)).flat();
    const weight = Math.log(1 + (count - sections.length + 0.5) / (sections.length + 0.5));
    rarity.set(stem, weight);
    const onPages = new Map<number, number>();
    for (const section of sections) {
      addTo(ofSections, section, weight);
      addTo(onPages, pageOfSection(section), 1);
    }
    for (const [section] of await sql.searchTable.sectionsWith(sql.query, asHeading(stem)))
      addTo(ofSections, section, weight / 2);
    spread.set(stem, onPages);
  }
  const candidates = [...ofSections]
    .sort(([a, first], [b, second]) => second - first || a - b)
    .slice(0, Math.max(CANDIDATES, 10 * limit));
  const answers = (
    await sectionsAt(
      sql,
      candidates.map(([id]) => id),
    )
  ).map((section) => {
    const { id, url, title, headings, text, relativeRank } = section;
    let ofPage = 0;
    for (const [stem, weight] of rarity) {
      const times = spread.get(stem)!.get(pageOfSection(id)) ?? 0;
      ofPage += (weight * times) / (times + 1 + PAGE_B * section.sectionsOfPage);
    }
    // A table of contents has the words of every question, and the answer to none.
    const match = (scoreOf(section, asked, rarity) + PAGE_WEIGHT * ofPage) * (1 - LINK_PENALTY * linkShareOf(text));
    const score = Number((match * (1 + (RANK_WEIGHT * relativeRank) / (relativeRank + 1))).toPrecision(6));
    return { id, answer: { url, title, headings, text, score } };
  });
  answers.sort(
    (a, b) =>
      b.answer.score - a.answer.score ||
      (a.answer.url === b.answer.url ? a.id - b.id : a.answer.url < b.answer.url ? -1 : 1),
  );
  const seen = new Set<number | string>();
  const isNew = (key: number | string): boolean => seen.size < seen.add(key).size;
  // Pages with the same text, such as those of two versions of a manual, give one answer.
  return answers
    .flatMap(({ id, answer }) => (isNew(pageOfSection(id)) && isNew(plainText(answer.text)) ? answer : []))
    .slice(0, limit);
}
