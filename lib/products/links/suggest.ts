// The links that a site's text could have, the most worthwhile first.
import { derived } from '../../core/collections/lists.js';
import { oneLine } from '../../core/facts/label.js';
import { PASSAGE_END, type Prose } from '../../core/facts/prose.js';
import { InputError } from '../../core/input-error.js';
import { warn } from '../../core/options/options.js';
import { listOf } from '../../core/options/rules.js';
import { quoted } from '../../core/printable.js';
import { Folders } from '../../core/url/folder.js';
import { type FinishedCrawl, pageUrlIn } from '../../crawl/finished/finished-crawl.js';
import { linkGains } from '../../graph/measures/link-gain.js';
import { unkeptCount } from '../../store/sql/kept-pages.js';
import { fileFinder } from '../audit/audit.js';
import { type Candidate, Confidence } from './confidence.js';
import { Mentions } from './mentions.js';
import type { Suggestion } from './suggestion.js';
import { Survey } from './survey.js';

/** With the nodes of its pages, and the place of its anchor in its sentence. */
export type Placed = Suggestion & { nodes: [source: number, target: number]; anchorAt: number };

const [LEAST_CONFIDENCE, LEAST_IN_FOCUS] = [0.5, 0.25];
/** A page gets this many, or enough to have one link in so many words. */
const [FEW_LINKS, WORDS_A_LINK] = [5, 50];
/** A page with fewer words is less worth a link. */
const WORTHWHILE_WORDS = 200;
const SENTENCE_REACH = 200;
const SENTENCE_END = /[.!?]["'”)]?\s+(?=[^\p{Ll}\d\s])|[。！？]/gu;
/** Text points to a numbered heading with a word such as "Section". */
const WORD_BEFORE = /\p{Lu}\p{L}+\.?\s$/u;

function sentenceAt(
  { text, lines }: Prose,
  { mention, meaning }: Candidate,
): Pick<Placed, 'anchor' | 'sentence' | 'anchorAt' | 'line'> {
  const { end } = mention;
  const isBareNumber = meaning.naming === 'number' && !/^\p{L}{2}/u.test(text.slice(mention.start, end));
  const start =
    mention.start -
    ((isBareNumber && WORD_BEFORE.exec(text.slice(Math.max(mention.start - 20, 0), mention.start))?.[0].length) || 0);
  const spaced = (part: string): string => oneLine(`|${part.replace(/\s+/g, ' ').replaceAll('¦', '')}|`).slice(1, -1);
  const before = spaced(
    text
      .slice(Math.max(start - 3 * SENTENCE_REACH, 0), start)
      .split(PASSAGE_END)
      .at(-1)!,
  );
  const after = spaced(text.slice(end, end + 3 * SENTENCE_REACH).split(PASSAGE_END)[0]!);
  const anchor = spaced(text.slice(start, end));
  const opening = [...`${before}${anchor[0]}`.matchAll(SENTENCE_END)].at(-1);
  const closing = [...after.matchAll(SENTENCE_END)][0];
  let lead = before.slice(opening ? opening.index + opening[0].length : 0).trimStart();
  let rest = after.slice(0, closing && closing.index + closing[0].length).trimEnd();
  if (lead.length > SENTENCE_REACH) lead = `…${lead.slice(-SENTENCE_REACH).replace(/^\S{0,20} |^[\udc00-\udfff]/, '')}`;
  if (rest.length > SENTENCE_REACH)
    rest = `${rest.slice(0, SENTENCE_REACH).replace(/ \S{0,20}$|[\ud800-\udbff]$/, '')}…`;
  const mark = lines.findLastIndex((place, at) => at % 2 === 0 && place <= start);
  const line = lines[mark + 1]! + text.slice(lines[mark], start).split('\n').length - 1;
  return { anchor, sentence: lead + anchor + rest, anchorAt: lead.length, line };
}

/** The likeliest few, no two of which want the same words. */
function chosen(candidates: Candidate[], most: number): Candidate[] {
  const starts = new Set<number>();
  return candidates
    .sort((a, b) => b.confidence - a.confidence)
    .filter(({ mention }) => starts.size < starts.add(mention.start).size)
    .slice(0, most);
}

/** A likely link to a weak page with something to say comes first. Each further link to one page counts for less. */
function byWorth(suggestions: Placed[], wordCounts: readonly number[]): Placed[] {
  const worths = new Map(
    suggestions.map((it) => {
      const size = Math.min((wordCounts[it.nodes[1]]! + 20) / WORTHWHILE_WORDS, 1);
      return [it, it.confidence ** 2 * size * (Math.log1p(Math.max(it.gain ?? 1, 0)) + 1e-6)];
    }),
  );
  const order = (a: Placed, b: Placed): number => worths.get(b)! - worths.get(a)!;
  const earlier = new Map<number, number>();
  for (const it of suggestions.sort(order)) {
    earlier.set(it.nodes[1], (earlier.get(it.nodes[1]) ?? 0) + 1);
    worths.set(it, worths.get(it)! / Math.sqrt(earlier.get(it.nodes[1])!));
  }
  return suggestions.sort(order);
}

async function suggest(crawl: FinishedCrawl): Promise<Placed[]> {
  const { options, pageRanks } = crawl;
  const focusUrls = listOf(options.focus).map((written) => {
    const url = pageUrlIn(crawl, written);
    if (!url) throw new InputError(`--focus: ${quoted(written)} is no page of the crawl`);
    return url;
  });
  const survey = await Survey.of(crawl);
  options.onProgress?.('Looking for links to add');
  const focus = new Set(focusUrls.map((url) => survey.pages[survey.nodeOf(url)]!.original));
  for (const node of focus)
    if (!survey.pages[node]!.isListed)
      warn(options, `--focus: ${survey.pages[node]!.url} is not indexable, so no link to it is suggested`);
  const mentions = new Mentions(survey);
  const confidence = new Confidence(survey, mentions);
  const fileOf = fileFinder(new Folders(options));
  const isLikely = ({ meaning, confidence }: Candidate): boolean =>
    focus.size > 0 ? focus.has(meaning.target) && confidence >= LEAST_IN_FOCUS : confidence >= LEAST_CONFIDENCE;
  const suggestions = survey.pages.flatMap(({ url, isListed }, source): Placed[] => {
    const room = Math.max(FEW_LINKS, mentions.wordCounts[source]! / WORDS_A_LINK - survey.linked[source]!.length / 2);
    const candidates = isListed
      ? chosen(confidence.candidatesOn(source, (it) => focus.has(it)).filter(isLikely), room)
      : [];
    const prose = candidates.length > 0 ? survey.proseOf(source) : null;
    return candidates.map((candidate) => {
      const { target, fragment } = candidate.meaning;
      const { anchorAt, line, ...words } = sentenceAt(prose!, candidate);
      const to = survey.pages[target]!.url + (fragment && `#${fragment}`);
      const rounded = Number(Math.min(candidate.confidence, 0.99).toFixed(2));
      return {
        source: url,
        target: to,
        ...words,
        confidence: rounded,
        gain: 0,
        file: fileOf({ url }),
        line,
        nodes: [source, target],
        anchorAt,
      };
    });
  });
  linkGains(
    pageRanks,
    suggestions.map(({ nodes }) => nodes),
    options,
  ).forEach((gain, at) => (suggestions[at]!.gain = gain && Number(gain.toPrecision(3))));
  return byWorth(suggestions, mentions.wordCounts);
}

/** The file, the report and the summary of one run share them. */
export const suggestionsOf = derived(suggest, ({ pageRanks }) => pageRanks);

/** Whether the crawl has the text of all its pages. */
export async function canSuggest({ state, spool }: FinishedCrawl): Promise<boolean> {
  return state ? (await unkeptCount(state.sql)) === 0 : spool?.names.includes('prose') === true;
}
