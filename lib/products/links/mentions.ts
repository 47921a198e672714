// The second reading: where the phrases stand, whether they are linked there or not.
import { hasSorted } from '../../core/collections/lists.js';
import { CODE, type Prose, PASSAGE_END } from '../../core/facts/prose.js';
import { IdList } from '../../graph/storage/id-list.js';
import type { Meaning, Phrase } from './phrases.js';
import type { Survey } from './survey.js';
import type { Topic } from './topics.js';
import { Words } from './words.js';

const [IN_LINK, IN_CODE, CODE_START] = [1, 2, 4];
/** A phrase that this many pages have, and that is linked so rarely, is an ordinary word. It is not looked for any further. */
const [MANY_PAGES, RARELY] = [200, 0.03];
const JOINERS = new Set<string | undefined>('-/@');
const CONTEXTS = 2 ** 18;
/** What may stand in a span of code after the phrase, as in `open()`. */
const CALL = /^(?:\(\))?$/;

/** A phrase in one spelling, as code or as text. Editors link `SELECT` and not "select". */
export interface Spelling {
  phrase: Phrase;
  isCode: boolean;
  hasCapitals: boolean;
  isCall: boolean;
  /** As `os.path` and `max_connections` are. */
  isIdentifier: boolean;
  /** In words. A German compound or a Japanese noun counts for several. */
  length: number;
  /** The pages that have it. Then for each meaning: those of them that link to it at all, and with this very phrase. */
  pages: number;
  linking: number[];
  linkingPhrase: number[];
  lastPage: number;
  lastMention: number;
}

/** A spelling on one page. */
export interface Mention {
  spelling: Spelling;
  count: number;
  /** Stands for the word before it, where the page has it first. Words after "see" are linked far more often than others. */
  context: number;
  /** The first place where a link could go. Equal if there is none. */
  start: number;
  end: number;
}

export class Mentions {
  readonly topics: Topic[] = [];
  readonly wordCounts: number[] = [];
  /** For each phrase, how many pages have it in any spelling. */
  readonly pagesWith: Uint32Array;
  /** And how often the page that has it most does. */
  readonly mostTimes: Uint32Array;
  /** For each context, how many mentions have it, and how many of those are linked. */
  readonly inContext = { all: new Uint32Array(CONTEXTS), linked: new Uint32Array(CONTEXTS) };
  readonly #survey: Survey;
  readonly #spellings: Spelling[] = [];
  readonly #byText = new Map<string, number>();
  /** The five numbers of each mention, and where those of each page start. */
  readonly #mentions = new IdList();
  readonly #starts = [0];
  readonly #words = new Words();
  readonly #ownTimes = new Map<number, number>();

  constructor(survey: Survey) {
    this.#survey = survey;
    this.pagesWith = new Uint32Array(survey.phrases.all.length);
    this.mostTimes = new Uint32Array(survey.phrases.all.length);
    for (const [node, { original }] of survey.pages.entries()) {
      const prose = survey.proseOf(node);
      const words = this.#words.read(original === node ? prose.text : '', prose.lang);
      this.topics.push(survey.vocabulary.topicOf(words));
      this.wordCounts.push(words.count);
      this.#find(node, prose, words);
      this.#starts.push(this.#mentions.length);
      this.#count(node);
    }
  }

  on(node: number): Mention[] {
    const numbers = this.#mentions.view();
    const mentions: Mention[] = [];
    for (let at = this.#starts[node]!; at < this.#starts[node + 1]!; at += 5)
      mentions.push({
        spelling: this.#spellings[numbers[at]!]!,
        count: numbers[at + 1]!,
        start: numbers[at + 2]!,
        end: numbers[at + 3]!,
        context: numbers[at + 4]!,
      });
    return mentions;
  }

  /** How often a page has a phrase that may mean it. */
  timesOn(node: number, { id }: Phrase): number {
    return this.#ownTimes.get(id * this.#survey.pages.length + node) ?? 0;
  }

  /** Returns the test of whether the page links a phrase to a target. */
  linkedOn(node: number): (phrase: Phrase, target: number) => boolean {
    const [linked, count] = [this.#survey.linked[node]!, this.#survey.pages.length];
    const keys = new Set<number>();
    for (let at = 0; at < linked.length; at += 2) keys.add(linked[at]! * count + linked[at + 1]!);
    return ({ id }, target) => keys.has(id * count + target);
  }

  #find(node: number, { text, spans }: Prose, words: Words): void {
    const marks = new Uint8Array(text.length + 1);
    for (let at = 0; at < spans.length; at += 3) {
      const start = spans[at]!;
      const end = spans[at + 1]!;
      const isCode = spans[at + 2] === CODE;
      if (isCode && !(marks[start]! & IN_CODE)) marks[start]! |= CODE_START;
      for (let place = start; place < end; place++) marks[place]! |= isCode ? IN_CODE : IN_LINK;
    }
    const { starts, ends } = words;
    const repeated = { start: 0, end: -1, is: false };
    const mayJoin = (word: number): boolean =>
      words.isJoined(word) && !((marks[starts[word]!]! ^ marks[starts[word - 1]!]!) & IN_LINK);
    this.#survey.phrases.find(words, mayJoin, (phrase, first, last) => {
      const start = starts[first]!;
      let end = ends[last - 1]!;
      const isCode = Boolean(marks[start]! & marks[end - 1]! & IN_CODE);
      if (marks[end - 1]! & IN_CODE) {
        // A link takes in a whole span of code.
        const wordEnd = end;
        while (end < wordEnd + 3 && (marks[end]! & (IN_CODE | CODE_START)) === IN_CODE) end++;
        if (!CALL.test(text.slice(wordEnd, end))) return false;
      }
      if ((marks[start]! & (IN_CODE | CODE_START)) === IN_CODE) return false;
      if (start > repeated.end) {
        repeated.end = text.indexOf(PASSAGE_END, start);
        repeated.start = text.lastIndexOf(PASSAGE_END, start) + 1;
        repeated.is = this.#survey.isRepeated(text.slice(repeated.start, repeated.end));
      }
      if (repeated.is) return true;
      // Half of a word with a hyphen or of a path is no mention.
      const isPart = !isCode && (JOINERS.has(text[start - 1]) || (JOINERS.has(text[end]) && starts[last] === end + 1));
      const isFirst = first === 0 || ends[first - 1]! < repeated.start;
      const context = ((isFirst ? 0 : words.hashes[first - 1]!) + Number(isCode)) & (CONTEXTS - 1);
      if (!isPart) this.#add(node, phrase, isCode, text.slice(start, end), marks[start]! & IN_LINK ? 0 : end, context);
      return !isPart;
    });
  }

  /** `end` is 0 where no link can go. */
  #add(node: number, phrase: Phrase, isCode: boolean, written: string, end: number, context: number): void {
    const text = phrase.words > 1 && /\s\s|[^\S ]/.test(written) ? written.replace(/\s+/g, ' ') : written;
    const key = isCode ? `\`${text}` : text;
    let id = this.#byText.get(key);
    if (id === undefined || this.#spellings[id]!.phrase !== phrase) {
      const [linking, linkingPhrase] = [0, 1].map(() => phrase.meanings.map(() => 0)) as [number[], number[]];
      const looks = {
        isCode,
        hasCapitals: /.\p{Lu}/u.test(text),
        isCall: text.endsWith('()'),
        isIdentifier: /\w[._]\w/.test(text),
      };
      const length = /[\u2e80-\ud7ff]/.test(text)
        ? text.length / 3
        : Math.max(text.split(/[ -]/).length, text.length / 13);
      id =
        this.#spellings.push({
          phrase,
          ...looks,
          length,
          pages: 0,
          linking,
          linkingPhrase,
          lastPage: -1,
          lastMention: 0,
        }) - 1;
      // A copy, since a slice would keep the whole page's text.
      this.#byText.set(Buffer.from(key).toString(), id);
    }
    const spelling = this.#spellings[id]!;
    const mentions = this.#mentions;
    if (spelling.lastPage !== node) {
      [spelling.lastPage, spelling.lastMention] = [node, mentions.length];
      mentions.push(id);
      mentions.set(spelling.lastMention + 4, context);
    }
    const at = spelling.lastMention;
    mentions.set(at + 1, mentions.at(at + 1) + 1);
    if (end === 0 || mentions.at(at + 3) > 0) return;
    mentions.set(at + 2, end - written.length);
    mentions.set(at + 3, end);
  }

  #count(node: number): void {
    const [{ textTargets }, isLinked] = [this.#survey.pages[node]!, this.linkedOn(node)];
    const phrases = new Set<number>();
    for (const { spelling, count, context } of this.on(node)) {
      const { phrase } = spelling;
      // What a page calls itself says nothing of what others link.
      if (this.#survey.isOwn(phrase, node)) {
        this.#ownTimes.set(phrase.id * this.#survey.pages.length + node, this.timesOn(node, phrase) + count);
        continue;
      }
      spelling.pages++;
      this.mostTimes[phrase.id] = Math.max(this.mostTimes[phrase.id]!, count);
      this.inContext.all[context]!++;
      this.inContext.linked[context]! += Number(phrase.meanings.some(({ target }) => isLinked(phrase, target)));
      phrases.add(phrase.id);
      phrase.meanings.forEach(({ target }, at) => {
        spelling.linking[at]! += Number(hasSorted(textTargets, target));
        spelling.linkingPhrase[at]! += Number(isLinked(phrase, target));
      });
    }
    for (const id of phrases) {
      const phrase = this.#survey.phrases.all[id]!;
      const isHopeless = ({ linkers, naming }: Meaning): boolean =>
        linkers < this.pagesWith[id]! * RARELY && (phrase.words === 1 || (naming !== 'title' && naming !== 'address'));
      if (++this.pagesWith[id]! >= MANY_PAGES && phrase.meanings.every(isHopeless)) phrase.meanings = [];
    }
  }
}
