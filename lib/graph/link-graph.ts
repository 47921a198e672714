import { type Stream, Writable } from 'node:stream';
import type { Page } from '../records.js';
import { HintedLookup } from '../url/link-hints.js';
import { type Digraph, digraph, type EdgeWalk } from './digraph.js';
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
  /** @internal Every link, from its page to where its redirects end. */
  links(): EdgeWalk;
  /** @internal The same, as each page's targets in their written order, for the pages in theirs. */
  targetsByPage(): Iterator<Uint32Array, void>;
  /** @internal Every link, to the URL that it names. */
  writtenLinks(): EdgeWalk;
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

  links(): EdgeWalk {
    const landing = landings(this.urls.length, this.#redirects);
    const written = this.writtenLinks();
    return this.#redirects.size === 0 ? written : (visit) => written((page, target) => visit(page, landing[target]!));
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

  writtenLinks(): EdgeWalk {
    const ends = this.#ends.view();
    const targets = this.#targets.view();
    return (visit) => {
      let at = 0;
      let place = 0;
      for (const page of this.pages) {
        for (const end = ends[place++]!; at < end; at++) visit(page, targets[at]!);
      }
    };
  }

  digraph(): Digraph {
    const placeOf = new Int32Array(this.urls.length).fill(-1);
    const names: string[] = [];
    for (const id of this.pages) placeOf[id] = names.push(this.urls[id]!) - 1;
    const links = this.links();
    return digraph(names, (visit) =>
      links((source, target) => {
        if (placeOf[target]! >= 0) visit(placeOf[source]!, placeOf[target]!);
      }),
    );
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
