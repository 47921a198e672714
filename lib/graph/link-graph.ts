import { type Stream, Writable } from 'node:stream';
import { HintedLookup } from '../collections/link-hints.js';
import type { Page } from '../records.js';
import { type Digraph, digraph } from './digraph.js';
import { IdList, Numbering } from './id-list.js';

type Outline = Pick<Page, 'url' | 'outcome' | 'redirectTo' | 'links'>;

/** What `pageRank` can rank: a `linkGraph`, or `byDomain` of one. */
export interface Graph extends Stream {
  /** @internal */
  digraph(): Digraph;
}

export interface LinkGraph extends Writable {
  /** @internal */
  digraph(): Digraph;
  /** @internal Every URL seen, in a page, a link or a redirect. Its place is its id. */
  readonly urls: readonly string[];
  /** @internal Changes whenever the graph does. */
  readonly version: number;
  /** @internal The ids of the pages. */
  readonly pages: ReadonlySet<number>;
  /** @internal Notes a URL that may get no record, such as a seed beyond the budget. */
  mention(url: string): void;
  /** @internal Adds a record without the stream. */
  add(page: Outline): void;
  /** @internal The graph in which each URL counts as one of `names`, or as none for -1. A link ends where its redirects do. */
  digraphOf(names: readonly string[], placeOf: Int32Array): Digraph;
  /** @internal Where the redirects of each page's links end, in their written order, for the pages in theirs. */
  targetsByPage(): Iterator<Uint32Array, void>;
  /** @internal Every link, from its page to its target as written. */
  eachWrittenLink(visit: (page: number, target: number) => void): void;
  /** @internal Where the redirects of these URLs end. */
  landingsOf(urls: readonly string[]): string[];
}

/** Gathers the links of the pages written to it. It also takes arrays of pages, as a batching stage emits them. */
export function linkGraph(): LinkGraph {
  return new LinkGraphStream();
}

class LinkGraphStream extends Writable implements LinkGraph {
  readonly #numbering = new Numbering();
  readonly #linkIds = new HintedLookup<number>();
  readonly urls = this.#numbering.names;
  /** In the order of arrival, as are `#ends`: where each page's stretch of `#targets` ends. */
  readonly pages = new Set<number>();
  readonly #ends = new IdList();
  readonly #targets = new IdList();
  readonly #redirects = new Map<number, number>();

  constructor() {
    super({ objectMode: true });
  }

  get version(): number {
    return this.urls.length + this.pages.size + this.#redirects.size;
  }

  override _write(record: Page | Page[], _encoding: string, written: (error?: Error) => void): void {
    for (const page of Array.isArray(record) ? record : [record]) {
      if (typeof page.url !== 'string' || !Array.isArray(page.links)) {
        return written(new TypeError('linkGraph takes pages, which have a url and links'));
      }
      this.add(page);
    }
    written();
  }

  mention(url: string): void {
    this.#numbering.idOf(url);
  }

  add({ url, outcome, redirectTo, links }: Outline): void {
    const id = this.#numbering.idOf(url);
    if (redirectTo) this.#redirects.set(id, this.#numbering.idOf(redirectTo));
    if (outcome !== 'ok' || this.pages.has(id)) return;
    this.pages.add(id);
    for (const target of this.#linkIds.valuesOf(links, (link) => this.#numbering.idOf(link.url)))
      this.#targets.push(target);
    this.#ends.push(this.#targets.length);
  }

  *targetsByPage(): Generator<Uint32Array, void> {
    const landing = landings(this.urls.length, this.#redirects);
    const targets = this.#targets.view();
    let start = 0;
    for (const end of this.#ends.view()) yield targets.subarray(start, (start = end)).map((target) => landing[target]!);
  }

  landingsOf(urls: readonly string[]): string[] {
    const landing = landings(this.urls.length, this.#redirects);
    return urls.map((url) => this.urls[landing[this.#numbering.find(url)!]!]!);
  }

  eachWrittenLink(visit: (page: number, target: number) => void): void {
    this.#eachRow((page, targets, start, end) => {
      for (let at = start; at < end; at++) visit(page, targets[at]!);
    });
  }

  digraph(): Digraph {
    const placeOf = new Int32Array(this.urls.length).fill(-1);
    const names: string[] = [];
    for (const id of this.pages) placeOf[id] = names.push(this.urls[id]!) - 1;
    return this.digraphOf(names, placeOf);
  }

  digraphOf(names: readonly string[], placeOf: Int32Array): Digraph {
    const landing = landings(this.urls.length, this.#redirects);
    return digraph(
      names,
      (visit) => this.#eachRow((page, targets, start, end) => visit(placeOf[page]!, targets, start, end)),
      placeOf.map((_, id) => placeOf[landing[id]!]!),
    );
  }

  #eachRow(visit: (page: number, targets: Uint32Array, start: number, end: number) => void): void {
    const ends = this.#ends.view();
    const targets = this.#targets.view();
    let place = 0;
    for (const page of this.pages) visit(page, targets, place === 0 ? 0 : ends[place - 1]!, ends[place++]!);
  }
}

/** For each id, the id where its redirects end. A URL that leads into a loop ends at itself. */
function landings(count: number, redirects: ReadonlyMap<number, number>): Uint32Array {
  const landing = new Uint32Array(count).map((_, id) => id);
  const walked = new Set<number>();
  for (const start of redirects.keys()) {
    const chain: number[] = [];
    let id = start;
    for (; redirects.has(id) && !walked.has(id); id = redirects.get(id)!) {
      walked.add(id);
      chain.push(id);
    }
    const end = landing[id]!;
    if (!redirects.has(end)) for (const link of chain) landing[link] = end;
  }
  return landing;
}
