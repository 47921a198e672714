// What a page calls itself and its parts. For a page that no text links to, these are the only words that may mean it.
import type { PartName, Prose } from '../../core/facts/prose.js';
import type { Naming } from './phrases.js';
import { slotOf, type Vocabulary } from './topics.js';
import type { Words } from './words.js';

export type Name = [text: string, naming: Naming, fragment: string];

const TITLE_PARTS = /\s+[-–—|·»:]\s+|\s*[|｜]\s*/;
/** As in "5.6. Modifying Tables" or "Chapter 20. Server Configuration". */
const NUMBERED = /^((?:\p{L}+\s|第)?(?:\d+|[A-Z])(?:\.\d+)*章?)[.:]?\s+(?=\S)/u;
const IDENTIFIER = /^[\p{L}_][\p{L}\p{N}_]*(?:[._:][\p{L}\p{N}_:]+)*/u;
/** No part of a title starts or ends with one of these, or with a word that most pages have. */
const SMALL_WORDS =
  /^(?:a|an|and|are|as|at|by|for|from|how|i|in|is|it|my|not|of|on|or|our|the|to|vs|we|what|why|with|you|your|das|dem|den|der|des|die|eine?[mnrs]?|für|im|ist|mit|oder|und|von|was|wie|zum?|zur)$/i;
const [RARE_SPREAD, COMMON_SPREAD] = [0.1, 0.5];
const LEAST_SHARE_OF_A_TITLE = 0.3;
const MOST_WORDS_OF_A_PART = 4;

export const titleParts = (title: string): string[] => title.split(TITLE_PARTS).filter(Boolean);

function numbered(text: string, naming: Naming, fragment: string): Name[] {
  const [start = '', number] = /\d|^\S+\s[A-Z][.:]\s/.test(text.slice(0, 16)) ? (NUMBERED.exec(text) ?? []) : [];
  if (!number || !/[.:章]/.test(start)) return [[text, naming, fragment]];
  return [
    [text.slice(start.length), naming, fragment],
    ...(/^\w+$/.test(number) ? [] : [[number, 'number', fragment] as Name]),
  ];
}

/** Text may spell out a page's URL, or the path of its file. */
export function addressesOf(url: string): Name[] {
  const path = new URL(url).pathname.slice(1);
  return [url.replace(/\/$/, ''), ...(/\.\w+$/.test(path) && !url.includes('?') ? [path] : [])].map((text) => [
    text,
    'address',
    '',
  ]);
}

/** `isSiteName` tells a part of a title that many pages have. */
export function namesOf(title: string, prose: Prose, isSiteName: (part: string) => boolean): Name[] {
  const names = JSON.parse(prose.names) as PartName[];
  const topHeadings = names.filter(([, level]) => level === 1).map(([text]) => text);
  // Several are the headings of sections, such as "The problem", unless the title begins with the first.
  const headline = topHeadings.length === 1 || title.startsWith(topHeadings[0]!) ? topHeadings[0]! : '';
  const own = [...new Set([title, headline].flatMap(titleParts))].filter((part) => !isSiteName(part));
  const ofParts = names.flatMap(([text, level, anchor]): Name[] => {
    if (anchor === '' || text === headline) return [];
    if (level > 0)
      return [
        ...numbered(text, 'heading', anchor),
        ...(/^\w+_\w+$/.test(anchor) ? [[anchor, 'heading', anchor] as Name] : []),
      ];
    // The id of an API's member is often its full name, which text shortens to the last part.
    const isFullName = /^\w+(?:\.\w+)+$/.test(anchor);
    const terms = isFullName
      ? [anchor, anchor.split('.').slice(-2).join('.'), anchor.split('.').at(-1)!]
      : [IDENTIFIER.exec(text)?.[0] ?? ''];
    return [...new Set(terms)].map((term) => [term, 'term', anchor]);
  });
  return [...own.flatMap((part) => numbered(part, 'title', '')), ...ofParts];
}

/** The runs of a title's words that could stand for it in a sentence, as "sourdough starter" for "How to feed a sourdough starter". */
export function keyPhrases(words: Words, vocabulary: Vocabulary): [first: number, end: number, Naming][] {
  const isEdge = (word: number): boolean =>
    !words.isHiragana(word) && !SMALL_WORDS.test(words.text.slice(words.starts[word], words.ends[word]));
  // Words that are cut out of a longer name may mean something else: "data block" is not "data block hash index".
  const isBreak = (word: number): boolean =>
    word === 0 || word === words.count || !isEdge(word) || !isEdge(word - 1) || !words.isJoined(word);
  const runs: [number, number, Naming][] = [];
  const edges = Array.from({ length: words.count }, (_, word) => isEdge(word));
  // In "What is a sourdough starter?" the rest is as good as the title.
  const isCore = (first: number, end: number): boolean =>
    !/^(?:how|why|wie|warum) /i.test(words.text) &&
    end - first > 1 &&
    first === edges.indexOf(true) &&
    end === edges.lastIndexOf(true) + 1;
  const isSmallSite = vocabulary.pages < 10;
  // On a site about git, "git repo" says little of "How to annex a file that is already in a git repo".
  const spreads = edges.map((is, word) => (is ? vocabulary.spreadOf(slotOf(words, word)) : 1));
  const rarityOf = (some: number[]): number => some.reduce((sum, spread) => sum - Math.log(spread + 0.01), 0);
  const isGist = (some: number[]): boolean =>
    Math.min(...some) < RARE_SPREAD || rarityOf(some) >= LEAST_SHARE_OF_A_TITLE * rarityOf(spreads);
  for (let first = 0; first < words.count; first++) {
    const isUnspaced = words.isUnspaced(first);
    const last = Math.min(first + MOST_WORDS_OF_A_PART * (isUnspaced ? 4 : 1), words.count);
    let isTelling = false;
    for (let end = first + 1; end <= last && isEdge(first) && !words.isInsideNoun(first); end++) {
      if (end > first + 1 && !words.isJoined(end - 1)) break;
      isTelling ||= isEdge(end - 1) && (isSmallSite || spreads[end - 1]! < COMMON_SPREAD);
      if (
        isTelling &&
        isEdge(end - 1) &&
        (isSmallSite || isGist(spreads.slice(first, end))) &&
        !words.isInsideNoun(end) &&
        end - first < words.count &&
        (!isUnspaced || end - first > 1)
      )
        runs.push([
          first,
          end,
          isCore(first, end) ? 'title' : isBreak(first) && isBreak(end) ? 'part of title' : 'words of title',
        ]);
    }
  }
  return runs;
}
