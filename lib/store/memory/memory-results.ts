import { anchoredLinks, type PackedLinks } from '../../core/anchors.js';
import type { Prioritized } from '../../core/collections/heap.js';
import type { FactName, StoredFacts } from '../../core/facts/names.js';
import { SpillingList } from '../../core/files/spilling-list.js';
import { PAGE_DETAILS } from '../../core/http/evidence.js';
import type { Result } from '../../core/http/messages.js';
import type { Link } from '../../core/records.js';
import { comparable } from '../../core/url/names.js';
import { depthOf, type Entry, inLoop, type Onward } from '../admission.js';
import type { Resource } from '../resource.js';
import type { EndingCount, PageFigures, Row, StoredResults, StoredSeed } from '../store.js';

interface Settled extends Omit<Result, 'redirectTo'>, Onward<MemoryEntry> {
  title: string;
  detail: string | undefined;
  isInLoop: boolean;
  /** Their place in the list of facts. */
  facts: number | undefined;
  /** Kept only with the hashes. */
  figures?: Pick<PageFigures, 'hash' | 'latencyMs'>;
  /** Packed, where the links came with them. */
  anchors: string | null;
}

export interface MemoryEntry extends Entry, Prioritized {
  settled: Settled | null;
}

/** What can be read from a crawl in memory. `MemoryStore` fills it. */
export class MemoryResults implements StoredResults {
  readonly storedFacts: FactName[];
  /** By the `comparable` form of their URLs. */
  protected readonly entriesByUrl = new Map<string, MemoryEntry>();
  protected readonly seedsByUrl = new Map<string, StoredSeed>();
  protected readonly checksByUrl = new Map<string, Row>();
  protected readonly resourcesByKey = new Map<string, Resource>();
  protected readonly factList = new SpillingList<StoredFacts>();
  protected maxRedirects = Infinity;

  constructor(facts: readonly FactName[]) {
    this.storedFacts = [...facts];
  }

  async *seeds(): AsyncIterable<StoredSeed[]> {
    yield [...this.seedsByUrl.values()];
  }

  async rows(urls: readonly string[]): Promise<Row[]> {
    return urls.map((url) => this.rowOf(this.entryOf(url)));
  }

  async *otherRows(): AsyncIterable<Row[]> {
    const rows = this.#finalChecks;
    for (const entry of this.entriesByUrl.values()) {
      if (entry.settled && entry.settled.outcome !== 'ok') rows.push(this.rowOf(entry));
    }
    yield rows.sort((a, b) => (a.url < b.url ? -1 : 1));
  }

  async links(urls: readonly string[]): Promise<Link[][]> {
    return urls.map((url) => {
      const { anchors, targets } = this.entryOf(url).settled!;
      return anchors
        ? anchoredLinks(anchors, (at) => targets[at]!.url)
        : targets.map((target) => ({ url: target.url }));
    });
  }

  async packedLinks(urls: readonly string[]): Promise<PackedLinks> {
    const keys = new Map<MemoryEntry, number>();
    const keyOf = (target: MemoryEntry): number => keys.get(target) ?? keys.set(target, keys.size).size - 1;
    const pages = urls.map((url): PackedLinks['pages'][number] => {
      const { anchors, targets } = this.entryOf(url).settled!;
      return [targets.map(keyOf), anchors];
    });
    return { urls: new Map(Array.from(keys, ([{ url }, key]) => [key, url])), pages };
  }

  async figures(urls: readonly string[]): Promise<PageFigures[]> {
    return urls.map((url) => {
      const entry = this.entryOf(url);
      return {
        title: entry.settled!.title,
        status: entry.settled!.status,
        detail: entry.settled!.detail,
        depth: depthOf(entry),
        hash: '',
        latencyMs: null,
        ...entry.settled!.figures,
      };
    });
  }

  async facts(urls: readonly string[]): Promise<StoredFacts[]> {
    return urls.map((url) => {
      const { facts } = this.entryOf(url).settled!;
      return facts === undefined ? {} : this.factList.at(facts);
    });
  }

  async pageUrls(): Promise<string[]> {
    return [...this.entriesByUrl.values()].flatMap(({ url, settled }) => (settled?.outcome === 'ok' ? url : []));
  }

  async resources(): Promise<Resource[]> {
    return [...this.resourcesByKey.values()];
  }

  async endings(): Promise<EndingCount[]> {
    const endings: EndingCount[] = this.#finalChecks.map((row) => ({ ...row, isCheck: true, count: 1 }));
    const pages = new Map<number | null, number>();
    for (const entry of this.entriesByUrl.values()) {
      const { settled } = entry;
      if (settled?.outcome === 'ok' && !settled.detail) pages.set(settled.status, (pages.get(settled.status) ?? 0) + 1);
      else if (settled) endings.push({ ...this.rowOf(entry), detail: settled.detail, isCheck: false, count: 1 });
    }
    for (const [status, count] of pages) endings.push({ outcome: 'ok', status, reason: null, isCheck: false, count });
    return endings;
  }

  async waitingCount(): Promise<number> {
    let count = 0;
    for (const { url, isIn, isSettled } of this.entriesByUrl.values())
      count += Number(isIn && !isSettled && !this.seedsByUrl.get(url)?.hasFallenBack);
    return count;
  }

  async close(): Promise<void> {}

  get #finalChecks(): Row[] {
    return [...this.checksByUrl.values()].filter(({ url }) => this.entryOf(url).standing === 'outside');
  }

  protected entryOf(url: string): MemoryEntry {
    return this.entriesByUrl.get(comparable(url))!;
  }

  protected rowOf(entry: MemoryEntry): Row {
    const { outcome, status, reason, title, redirect, isInLoop, detail } = entry.settled!;
    const row: Row = {
      url: entry.url,
      outcome,
      status,
      reason,
      depth: depthOf(entry),
      redirectTo: redirect?.url ?? null,
      title,
    };
    if ((reason === 'robots' || PAGE_DETAILS.has(detail)) && detail) row.detail = detail;
    const isEndless = isInLoop || (redirect !== null && redirect.hops > this.maxRedirects);
    return isEndless ? inLoop(row) : row;
  }
}
