// How likely an editor is to link a mention.
//
// A site with many links in its text shows that itself. Each mention is described by what the other pages do with the same words,
// and a regression learns from the site how often mentions like it are linked. That says nothing for a page that no text links
// to, or on a site that hardly links at all. There the confidence follows from the kind of name and from how related the pages are.
import { listAt, hasSorted } from '../../core/collections/lists.js';
import type { Mention, Mentions } from './mentions.js';
import { type Meaning, NAMINGS } from './phrases.js';
import { fitted, probability } from './regression.js';
import type { Survey } from './survey.js';
import { relatedness } from './topics.js';

/** With fewer links to learn from, the regression is not used. */
const FEWEST_EXAMPLES = 200;
const CONTEXT_CAUTION = 3;
/** One long page must not decide what the whole site is like. */
const EXAMPLES_A_PAGE = 100;
const TRAINING_WORDS = 1_500_000;

/** A page that a source may link to, and the best words for that. */
export interface Candidate {
  mention: Mention;
  meaning: Meaning;
  confidence: number;
}

/** All counts leave the source itself out, so they are the same whether it has the link or not. */
interface Evidence extends Omit<Candidate, 'confidence'> {
  /** The other pages with this spelling, those that link to the target, and those that do it with this phrase. */
  pages: number;
  linking: number;
  linkingPhrase: number;
  /** The same for any spelling. */
  pagesOfPhrase: number;
  linkers: number;
  /** The odds that a mention in its context is linked. */
  contextOdds: number;
}

const folderOf = (url: string): string => url.slice(0, url.lastIndexOf('/', url.length - 2));

const logit = (part: number, whole: number): number => Math.log((part + 0.25) / (Math.max(whole - part, 0) + 0.75));

export class Confidence {
  readonly #survey: Survey;
  readonly #mentions: Mentions;
  /** The links in the text of each folder's pages, and their words. Release notes are linked less than a guide is. */
  readonly #folders = new Map<string, [links: number, words: number]>();
  readonly #weights: Float64Array | null;

  constructor(survey: Survey, mentions: Mentions) {
    [this.#survey, this.#mentions] = [survey, mentions];
    for (const [source, { url, textTargets }] of survey.pages.entries()) {
      const [links = 0, words = 0] = this.#folders.get(folderOf(url)) ?? [];
      this.#folders.set(folderOf(url), [links + textTargets.length, words + mentions.wordCounts[source]!]);
    }
    const step = Math.ceil(mentions.wordCounts.reduce((sum, count) => sum + count, 1) / TRAINING_WORDS);
    const examples: [number[], boolean][] = [];
    for (const [source, { targets, textTargets }] of survey.pages.entries()) {
      // A link in a list or a table of contents says nothing of what editors do in text.
      const evidence = source % step > 0 ? [] : [...this.#evidenceOn(source)];
      const stride = Math.ceil(evidence.length / EXAMPLES_A_PAGE);
      for (const [target, all] of evidence.filter((_, at) => at % stride === 0)) {
        const isLinked = hasSorted(textTargets, target);
        if (isLinked || (!hasSorted(targets, target) && all.some(({ mention }) => mention.end > 0)))
          examples.push([this.#features(source, all), isLinked]);
      }
    }
    this.#weights = examples.filter(([, isLinked]) => isLinked).length < FEWEST_EXAMPLES ? null : fitted(examples);
  }

  /** One for each page that the source mentions and does not link to. `isWanted` are the pages to look harder for. */
  candidatesOn(source: number, isWanted: (target: number) => boolean): Candidate[] {
    const { pages } = this.#survey;
    return [...this.#evidenceOn(source, pages[source]!.targets)].flatMap(([target, all]) => {
      const free = all.filter(({ mention }) => mention.end > 0);
      if (free.length === 0) return [];
      const address = free.find(({ meaning }) => meaning.naming === 'address');
      if (address) return { ...address, confidence: MOST_BY_NAME };
      const learned = {
        ...free[0]!,
        confidence: this.#weights ? probability(this.#weights, this.#features(source, all)) : 0,
      };
      const isNeedy = !this.#weights || pages[target]!.textInlinks === 0 || isWanted(target);
      const judged = isNeedy ? free.map((it) => ({ ...it, confidence: this.#byName(source, it) })) : [];
      return judged.reduce((best, it) => (it.confidence > best.confidence ? it : best), learned);
    });
  }

  /** By target, the strongest first. */
  #evidenceOn(source: number, leftOut?: Uint32Array): Map<number, Evidence[]> {
    const { pages } = this.#survey;
    const [own, isLinked] = [pages[source]!, this.#mentions.linkedOn(source)];
    const byTarget = new Map<number, Evidence[]>();
    for (const mention of this.#mentions.on(source)) {
      const { spelling } = mention;
      const { phrase } = spelling;
      if (phrase.meanings.length === 0 || this.#survey.isOwn(phrase, source)) continue;
      const { all, linked } = this.#mentions.inContext;
      const isOwnLink = phrase.meanings.some(({ target }) => isLinked(phrase, target));
      const contextOdds = logit(linked[mention.context]! - Number(isOwnLink), all[mention.context]! + CONTEXT_CAUTION);
      for (const [at, meaning] of phrase.meanings.entries()) {
        const { target, naming } = meaning;
        const { isListed, lang, host } = pages[target]!;
        const [links, linksPhrase] = [Number(hasSorted(own.textTargets, target)), Number(isLinked(phrase, target))];
        const linkers = meaning.linkers - linksPhrase;
        const pagesOfPhrase = this.#mentions.pagesWith[phrase.id]! - 1;
        const isForeign = (lang !== own.lang && lang !== '' && own.lang !== '') || (host !== own.host && linkers === 0);
        if (
          !isListed ||
          isForeign ||
          (leftOut && hasSorted(leftOut, target)) ||
          (naming === 'none' && linkers <= pagesOfPhrase / 100)
        )
          continue;
        const counts = {
          pages: spelling.pages - 1,
          linking: spelling.linking[at]! - links,
          linkingPhrase: spelling.linkingPhrase[at]! - linksPhrase,
        };
        listAt(byTarget, target).push({ mention, meaning, ...counts, pagesOfPhrase, linkers, contextOdds });
      }
    }
    for (const all of byTarget.values()) if (all.length > 1) all.sort((a, b) => strengthOf(b) - strengthOf(a));
    return byTarget;
  }

  #features(source: number, all: Evidence[]): number[] {
    const { mention, meaning, pages, linking, linkingPhrase, pagesOfPhrase, linkers } = all[0]!;
    const { isCode, hasCapitals, phrase } = mention.spelling;
    const { topics, wordCounts } = this.#mentions;
    const [isNew, isCall] = [Number(linkers === 0), Number(isCode && mention.spelling.isCall)];
    const { url, textTargets } = this.#survey.pages[source]!;
    const [links, words] = this.#folders.get(folderOf(url))!;
    const target = this.#survey.pages[meaning.target]!;
    return [
      1,
      Math.log((links - textTargets.length + 5) / (words - wordCounts[source]! + 500)) + 5,
      Number(folderOf(url) === folderOf(target.url)),
      Math.log1p(target.textInlinks - Number(hasSorted(textTargets, meaning.target))),
      logit(linking, pages),
      logit(linkingPhrase, pages),
      logit(linkers, pagesOfPhrase),
      all[0]!.contextOdds,
      Math.max(all[0]!.contextOdds, -1),
      Math.log1p(pages),
      Number(pages === 0),
      isNew,
      Number(isCode),
      isCall,
      isNew * Number(isCode),
      Number(hasCapitals),
      Math.log(phrase.words),
      Number(mention.spelling.isIdentifier),
      Math.log(mention.count),
      Math.log(all.length),
      all.length > 1 ? logit(all[1]!.linking, all[1]!.pages) : 0,
      Math.sqrt(relatedness(topics[source]!, topics[meaning.target]!)),
      Number(hasSorted(target.targets, source)),
      Math.log1p(wordCounts[source]!) - 6,
      ...NAMINGS.slice(1).map((naming) => Number(meaning.naming === naming)),
    ];
  }

  #byName(source: number, { mention, meaning, linkers, pagesOfPhrase }: Evidence): number {
    const { topics } = this.#mentions;
    const { phrase, isCode, hasCapitals, length } = mention.spelling;
    const related = relatedness(topics[source]!, topics[meaning.target]!);
    const isSpecific = length > 1 || isCode || (hasCapitals && mention.end - mention.start > 2);
    const inTarget = this.#mentions.timesOn(meaning.target, phrase);
    // Words such as "here" and "this post" are linked, but mean no page: the page itself does not use them.
    const isTaught =
      linkers > 0 &&
      (meaning.naming === 'title' || (inTarget > 0 && (isSpecific || linkers > 1)) || (isSpecific && linkers > 1));
    const share = linkers / (pagesOfPhrase + 1);
    const base = Math.max(
      BY_NAMING[meaning.naming],
      isTaught ? -1.5 + 5 * Math.sqrt(share) - (inTarget > 0 ? 0 : 1) : -9,
    );
    const spread = this.#survey.vocabulary.pages < 10 ? 0 : pagesOfPhrase / this.#survey.pages.length;
    // A page is about a phrase if it uses it often, and more than other pages do.
    const lead = (inTarget + 0.5) / (this.#mentions.mostTimes[phrase.id]! + 0.5);
    const aboutness =
      meaning.naming === 'title' || isTaught
        ? 0
        : Math.min(Math.log2(inTarget + 0.5), 3) * 0.5 - 0.5 + Math.min(Math.log2(lead), 1) * 0.6;
    const odds =
      base +
      (isSpecific ? 0 : meaning.naming === 'title' ? -1.5 : -2.2) +
      aboutness +
      5 * Math.sqrt(related) -
      1 -
      4 * spread;
    // The more titles there are, the more often a piece of one turns up by chance.
    const byChance =
      !isTaught && meaning.naming.endsWith('of title') ? Math.min(this.#survey.pages.length / 50, 0.8) : 0;
    if (!this.#weights) return Math.min(probability([odds - byChance], [1]), MOST_BY_NAME);
    // Editors who link much have passed over these words on every page that has them.
    const passedOver = Math.log1p(pagesOfPhrase - linkers) * (isSpecific ? 0.6 : 1.5) + (isSpecific ? 0 : 1);
    return MOST_AGAINST_EDITORS * probability([odds - passedOver], [1]);
  }
}

const [MOST_BY_NAME, MOST_AGAINST_EDITORS] = [0.9, 0.65];
const BY_NAMING = {
  none: -9,
  heading: -2.5,
  'words of title': -2,
  'part of title': 0,
  term: -1,
  number: 0,
  title: 1.6,
  address: 9,
};

function strengthOf({ linking, linkingPhrase, pages, meaning, mention }: Evidence): number {
  return (
    logit(linking, pages) +
    logit(linkingPhrase, pages) +
    (meaning.naming === 'number' ? 3 : mention.spelling.isCode ? 1 : 0)
  );
}
