// The first reading of a site's text: what its pages link to, with which words, and what they call themselves.
import { countsOf, hasSorted, slices } from '../../core/collections/lists.js';
import { forbidsIndexing } from '../../core/facts/directives.js';
import { CODE, NO_PROSE, PASSAGE_END, type Prose } from '../../core/facts/prose.js';
import { formatCount } from '../../core/format.js';
import { hashOf } from '../../core/hashes.js';
import { comparable, fileForm, hostOf, withoutAnchor } from '../../core/url/names.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import { PageSpool } from '../../crawl/finished/page-spool.js';
import { FEWEST_PAGES, templateThreshold } from '../../crawl/finished/template.js';
import { keyPhrases, type Name, namesOf, titleParts, addressesOf } from './names.js';
import { type Meaning, NAMINGS, type Phrase, Phrases } from './phrases.js';
import { Vocabulary } from './topics.js';
import { Words } from './words.js';

const SAMPLED_PAGES = 1000;
const MEANINGS_KEPT = 2;
const NONE = new Uint32Array();

export interface SurveyedPage {
  url: string;
  host: string;
  lang: string;
  /** The page that stands for it: itself, or one with the same bytes, or its canonical URL. */
  original: number;
  /** A search engine would list it, and it has a rank. */
  isListed: boolean;
  /** The originals of the pages that its content links to, in rising order. */
  targets: Uint32Array;
  /** Those of them that its running text links to. */
  textTargets: Uint32Array;
  /** How many pages link to it from running text. */
  textInlinks: number;
}

/** Each passage with its start. */
export function* passagesOf(text: string): Generator<[start: number, end: number]> {
  for (let start = 0, end; (end = text.indexOf(PASSAGE_END, start)) >= 0; start = end + 1) yield [start, end];
}

export class Survey {
  /** By their nodes in the graph. */
  readonly pages: SurveyedPage[] = [];
  readonly phrases = new Phrases();
  readonly vocabulary = new Vocabulary();
  /** For each page the phrases that it links, each with its target. */
  readonly linked: number[][] = [];
  /** For each page the phrases that name a part of it, in rising order. There they mean that part. */
  readonly #ownNames: Uint32Array[] = [];
  readonly #crawl: FinishedCrawl;
  readonly #spool: PageSpool;
  readonly #nodes: Int32Array;
  readonly #words = new Words();
  readonly #repeats = new Map<number, number>();

  static async of(crawl: FinishedCrawl): Promise<Survey> {
    const spool = crawl.state ? new PageSpool(['prose']) : crawl.spool!;
    let count = 0;
    for await (const page of crawl.state ? crawl.pages({ keep: ['prose'] }) : []) {
      spool.add(page);
      if (++count % 100 === 0) crawl.options.onProgress?.(`Reading the text of ${formatCount(count)} pages`);
    }
    const survey = new Survey(crawl, spool);
    await survey.#read();
    return survey;
  }

  private constructor(crawl: FinishedCrawl, spool: PageSpool) {
    [this.#crawl, this.#spool] = [crawl, spool];
    this.#nodes = crawl.pageRanks.graph.names.nodesById();
  }

  proseOf(node: number): Prose {
    return (this.#spool.read(this.pages[node]!.url) as { prose?: Prose }).prose ?? NO_PROSE;
  }

  /** The node of the page where a URL ends, or -1. */
  nodeOf(url: string): number {
    const { table, redirectTargets } = this.#crawl.graph;
    return this.#nodes[redirectTargets[table.find(withoutAnchor(url))] ?? -1] ?? -1;
  }

  /** Whether the phrase means the page itself, or a part of it. */
  isOwn({ id, meanings }: Phrase, node: number): boolean {
    return meanings.some(({ target }) => target === node) || hasSorted(this.#ownNames[node]!, id);
  }

  isRepeated(passage: string): boolean {
    return (this.#repeats.get(hashOf(passage)) ?? 0) >= templateThreshold(this.vocabulary.pages);
  }

  async #read(): Promise<void> {
    const { store, pageRanks } = this.#crawl;
    const titles: string[] = [];
    const [byHash, hashes] = [new Map<string, number>(), [] as string[]];
    for (const urls of slices(pageRanks.graph.names.all)) {
      const [figures, stored] = [await store.figures(urls), await store.facts(urls)];
      for (const [at, url] of urls.entries()) {
        const [{ title, hash }, node, host] = [figures[at]!, this.pages.length, hostOf(url)];
        const rival = this.pages[byHash.get(host + hash) ?? -1];
        if (!rival || url.length < rival.url.length) byHash.set(host + hash, node);
        const isListed = !forbidsIndexing(stored[at]!.facts?.robots ?? '') && (pageRanks.standIns?.[node] ?? 0) >= 0;
        this.pages.push({
          url,
          host,
          lang: '',
          original: node,
          isListed,
          targets: NONE,
          textTargets: NONE,
          textInlinks: 0,
        });
        titles.push(title);
        hashes.push(hash);
      }
    }
    for (const [node, page] of this.pages.entries())
      if (hashes[node]) page.original = byHash.get(page.host + hashes[node])!;
    this.#sample();
    const siteNames = countsOf(titles.flatMap((title) => titleParts(title)));
    for (const [node, page] of this.pages.entries()) {
      const prose = this.proseOf(node);
      const isElsewhere = prose.canonical !== '' && this.#namesOther(page.url, prose.canonical);
      [page.lang, page.isListed] = [
        prose.lang,
        page.isListed && prose.isListed && !isElsewhere && page.original === node,
      ];
      this.#readLinks(node, prose);
      const names = page.isListed
        ? [
            ...addressesOf(page.url),
            ...namesOf(titles[node]!, prose, (part) => (siteNames.get(part) ?? 0) >= FEWEST_PAGES),
          ]
        : [];
      this.#ownNames.push(Uint32Array.from(names.flatMap((name) => this.#addName(name, node))).sort());
    }
    for (const phrase of this.phrases.all) phrase.meanings = likeliest(phrase.meanings);
    this.phrases.reindex();
  }

  /** A folder or a preview names the same path on the host where it is published. */
  #namesOther(url: string, canonical: string): boolean {
    const node = this.nodeOf(canonical);
    if (node >= 0) return this.pages[this.pages[node]!.original]!.url !== url;
    const pathOf = (it: string): string => fileForm(comparable(it)).replace(/^https?:\/\/[^/]*|\/$/g, '');
    return !pathOf(canonical).endsWith(pathOf(url));
  }

  #sample(): void {
    const originals = [...this.pages.keys()].filter((node) => this.pages[node]!.original === node);
    const step = Math.ceil(originals.length / SAMPLED_PAGES);
    for (const node of originals.filter((_, at) => at % step === 0)) {
      const { text, lang } = this.proseOf(node);
      this.vocabulary.add(this.#words.read(text, lang));
      for (const key of new Set(Array.from(passagesOf(text), (range) => hashOf(text.slice(...range)))))
        this.#repeats.set(key, (this.#repeats.get(key) ?? 0) + 1);
    }
  }

  #readLinks(node: number, prose: Prose): void {
    const { text, spans, lang } = prose;
    const links = prose.links.split('\n');
    const page = this.pages[node]!;
    const targets = links.map((url) => this.pages[this.nodeOf(url)]?.original ?? -1);
    page.targets = new Uint32Array(new Set(targets.filter((target) => target >= 0))).sort();
    const linked: number[] = (this.linked[node] = []);
    const inText = new Set<number>();
    for (let at = 0; at < spans.length && page.original === node; at += 3) {
      const link = spans[at + 2]!;
      const target = link === CODE ? -1 : targets[link]!;
      if (target < 0) continue;
      const words = this.#words.read(text.slice(spans[at], spans[at + 1]), lang);
      const [phrase, meaning] = this.phrases.meaningOf(words, 0, words.count, target);
      if (target !== node && inText.size < inText.add(target).size) this.pages[target]!.textInlinks++;
      if (!meaning || meaning.lastLinker === node) continue;
      if (meaning.linkers++ === 0) meaning.fragment = links[link]!.slice(withoutAnchor(links[link]!).length + 1);
      meaning.lastLinker = node;
      linked.push(phrase!.id, target);
    }
    page.textTargets = new Uint32Array(inText).sort();
  }

  /** Returns the id of the whole name's phrase, if it has one. */
  #addName([text, naming, fragment]: Name, node: number): number[] {
    const ids: number[] = [];
    const words = this.#words.read(text, this.pages[node]!.lang);
    const parts = naming === 'title' ? keyPhrases(words, this.vocabulary) : [];
    for (const [first, end, own] of [[0, words.count, naming] as const, ...parts]) {
      const [phrase, meaning] = this.phrases.meaningOf(words, first, end, node);
      if (phrase && !own.endsWith('of title')) ids.push(phrase.id);
      if (!meaning || NAMINGS.indexOf(own) <= NAMINGS.indexOf(meaning.naming)) continue;
      meaning.naming = own;
      if (meaning.linkers === 0) meaning.fragment = encodeURI(Buffer.from(fragment).toString());
    }
    return ids;
  }
}

/** The pages that most links mean, and the one page that has the phrase as its best name. A name that two pages share means neither. */
function likeliest(meanings: Meaning[]): Meaning[] {
  const strength = ({ naming }: Meaning): number => NAMINGS.indexOf(naming);
  const [named, rival] = meanings.toSorted((a, b) => strength(b) - strength(a)) as [Meaning, ...Meaning[]];
  const isOwn = strength(named) > (rival ? strength(rival) : 0);
  for (const meaning of meanings) if (meaning !== named || !isOwn) meaning.naming = 'none';
  const linked = meanings
    .filter(({ linkers }) => linkers > 0)
    .sort((a, b) => b.linkers - a.linkers)
    .slice(0, MEANINGS_KEPT);
  return isOwn && !linked.includes(named) ? [...linked, named] : linked;
}
