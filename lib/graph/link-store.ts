import { HintedLookup } from '../core/collections/link-hints.js';
import { listAt } from '../core/collections/lists.js';
import type { StoredFacts } from '../core/facts/names.js';
import type { RankOptions } from '../core/options/options.js';
import type { Page } from '../core/records.js';
import { readingsOf } from '../core/url/seed.js';
import { ContentLinks } from './content-links.js';
import { Duplicates } from './duplicates.js';
import { IdList } from './storage/id-list.js';
import { NameTable } from './storage/name-table.js';
import { Names } from './storage/names.js';
import { Spool } from './storage/spool.js';
import { WordLog } from './storage/word-log.js';

export type Outline = Pick<Page, 'url' | 'outcome' | 'redirectTo' | 'links'> & StoredFacts;

/** The targets of a page's links are `ids` from `start` up to `end`. */
export type VisitRow = (page: number, ids: ArrayLike<number>, start: number, end: number) => void;

/** The pages, redirects and links of a crawl, as they come. Every URL that was seen has an id. */
export class LinkStore {
  readonly table = new NameTable();
  /** In the order of arrival. */
  readonly pageIds = new IdList();
  readonly content: ContentLinks;
  readonly duplicates = new Duplicates();
  /** Set where only some links may carry rank, whatever the options. Those are then in `content`. */
  dropsLinks = false;
  /** Says which URLs are left out of the ranks. */
  isExcluded: ((url: string) => boolean) | null = null;
  /** By the id of a page, those of the pages that it is ranked as if it linked to. */
  added = new Map<number, number[]>();
  readonly #isPage = new IdList();
  /** For each id, that of its redirect's target plus one. */
  readonly #redirects = new IdList();
  /** For each page: its id, how many links it has, and their targets. */
  readonly #rows: WordLog;
  readonly #linkIds = new HintedLookup<number>();
  #changes = 0;
  #derived: { version: number; redirectTargets?: Uint32Array; names?: Names; urls?: string[] } = { version: -1 };

  constructor({ memoryBytes }: Pick<RankOptions, 'memoryBytes'>) {
    this.#rows = new WordLog(new Spool({ memoryBytes }));
    this.content = new ContentLinks(memoryBytes);
  }

  /** Changes whenever the graph does. */
  get version(): number {
    return this.table.length + this.#changes;
  }

  get linkCount(): number {
    return this.#rows.length - 2 * this.pageIds.length;
  }

  /** By id, for what needs a string for each anyway. */
  get urls(): readonly string[] {
    return (this.#current.urls ??= Array.from({ length: this.table.length }, (_, id) => this.table.nameOf(id)));
  }

  get pageNames(): Names {
    return (this.#current.names ??= new Names(this.table, this.pageIds.view()));
  }

  /** For each id, the id where its redirects end. A URL that leads into a loop ends at itself. */
  get redirectTargets(): Uint32Array {
    return (this.#current.redirectTargets ??= redirectTargets(this.table.length, this.#redirects));
  }

  /** The id of the page where a URL ends, as a user writes it, or -1. */
  pageIdOf(written: string): number {
    const ids = readingsOf(written).map((url) => this.redirectTargets[this.table.find(url)] ?? -1);
    return ids.find((id) => id >= 0 && this.isPage(id)) ?? -1;
  }

  isPage(id: number): boolean {
    return this.#isPage.at(id) === 1;
  }

  add(page: Outline): void {
    const id = this.table.idOf(page.url);
    if (page.redirectTo) this.addRedirect(id, this.table.idOf(page.redirectTo));
    if (page.outcome !== 'ok' || this.isPage(id)) return;
    const targets = this.#linkIds.valuesOf(page.links, (link) => this.table.idOf(link.url));
    this.addPage(id, targets);
    if (page.linkPlaces !== undefined) this.content.add(id, targets, page.linkPlaces, this.table);
    if (page.digest) this.duplicates.add(id, page.digest, page.facts?.canonical);
  }

  addRedirect(id: number, target: number): void {
    this.#redirects.set(id, target + 1);
    this.#changes++;
  }

  addPage(id: number, targets: readonly number[]): void {
    this.#isPage.set(id, 1);
    this.pageIds.push(id);
    this.#changes++;
    const at = this.#rows.reserve(2 + targets.length);
    const { words } = this.#rows;
    words[at] = id;
    words[at + 1] = targets.length;
    for (let link = 0; link < targets.length; link++) words[at + 2 + link] = targets[link]!;
  }

  /** Each page with its targets as written, in the order of arrival. They hold until the next is asked for. */
  *rows(): Generator<[page: number, targets: Uint32Array], void> {
    for (const words of this.#rows.chunks())
      for (let at = 0, end; at < words.length; at = end)
        yield [words[at]!, words.subarray(at + 2, (end = at + 2 + words[at + 1]!))];
  }

  /** The same with no array for each. */
  eachRow(visit: VisitRow): void {
    for (const words of this.#rows.chunks())
      for (let at = 0, end; at < words.length; at = end)
        visit(words[at]!, words, at + 2, (end = at + 2 + words[at + 1]!));
  }

  /** Every link, from its page to its target as written. */
  eachWrittenLink(visit: (page: number, target: number) => void): void {
    this.eachRow((page, targets, start, end) => {
      for (let at = start; at < end; at++) visit(page, targets[at]!);
    });
  }

  /** By the URL of each page that links to any of these, those that it links to, as written. It stops at `maxPages`. */
  linksTo(wanted: ReadonlySet<string>, maxPages = Infinity): Map<string, string[]> {
    const { urls } = this;
    const isWanted = Uint8Array.from(urls, (url) => Number(wanted.has(url)));
    const found = new Map<string, string[]>();
    this.eachRow((page, targets, start, end) => {
      if (found.size >= maxPages) return;
      for (let at = start; at < end; at++)
        if (isWanted[targets[at]!]) listAt(found, urls[page]!).push(urls[targets[at]!]!);
    });
    return found;
  }

  /** Where the redirects of these URLs end. */
  redirectTargetsOf(urls: readonly string[]): string[] {
    return urls.map((url) => this.table.nameOf(this.redirectTargets[this.table.find(url)]!));
  }

  get #current(): { redirectTargets?: Uint32Array; names?: Names; urls?: string[] } {
    if (this.#derived.version !== this.version) this.#derived = { version: this.version };
    return this.#derived;
  }
}

function redirectTargets(count: number, redirects: IdList): Uint32Array {
  const targets = new Uint32Array(count);
  for (let id = 0; id < count; id++) targets[id] = id;
  const isWalked = new Uint8Array(count);
  for (let start = 0; start < redirects.length; start++) {
    if (redirects.at(start) === 0) continue;
    const chain: number[] = [];
    let id = start;
    for (; redirects.at(id) > 0 && !isWalked[id]; id = redirects.at(id) - 1) {
      isWalked[id] = 1;
      chain.push(id);
    }
    const end = targets[id]!;
    if (redirects.at(end) === 0) for (const link of chain) targets[link] = end;
  }
  return targets;
}
