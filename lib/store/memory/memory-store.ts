import { anchoredLinks, packAnchors, type PackedLinks } from '../../core/anchors.js';
import { type Heap, type Prioritized, priorityHeap } from '../../core/collections/heap.js';
import { HintedLookup } from '../../core/collections/link-hints.js';
import { listAt } from '../../core/collections/lists.js';
import type { StoredFacts } from '../../core/facts/names.js';
import { SpillingList } from '../../core/files/spilling-list.js';
import { PAGE_DETAILS } from '../../core/http/evidence.js';
import type { Result } from '../../core/http/messages.js';
import type { Link } from '../../core/records.js';
import { comparable, hostOf } from '../../core/url/names.js';
import { depthOf, type Entries, type Entry, FAR, inLoop, type Onward, Step } from '../admission.js';
import { type Resource, resourceKey } from '../resource.js';
import { requeue, type ResultWriter, settleFirst, type Update } from '../settling.js';
import type {
  Changes,
  EndingCount,
  Listing,
  PageFigures,
  Resumption,
  Row,
  Rules,
  Settlement,
  Store,
  StoredSeed,
  Target,
  Waiting,
} from '../store.js';
import { MemoryBacklog } from './memory-backlog.js';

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

interface MemoryEntry extends Entry, Prioritized {
  settled: Settled | null;
}

const targetOf = (entry: Entry): Target => ({
  url: entry.url,
  depth: depthOf(entry),
  ...(entry.suspicion && { suspicion: entry.suspicion }),
});

export class MemoryStore implements Store {
  readonly keeps: Store['keeps'];
  readonly storedFacts: Store['storedFacts'];
  phase = 'crawl' as const;
  readonly backlog = new MemoryBacklog((url) => this.#queue(this.#entryOf(url)));
  readonly #checks = new Map<string, Row>();
  readonly #resources = new Map<string, Resource>();
  /** By the `comparable` form of their URLs. */
  readonly #byUrl = new Map<string, MemoryEntry>();
  readonly #pageByHost = new Map<string, string>();
  readonly #queues = new Map<string, Heap<MemoryEntry>>();
  readonly #outside = new Map<string, MemoryEntry[]>();
  readonly #seeds = new Map<string, StoredSeed>();
  readonly #facts = new SpillingList<StoredFacts>();
  #maxRedirects = Infinity;
  #turns = 0;

  readonly #entries: Entries<MemoryEntry> = {
    find: (url) => this.#byUrl.get(comparable(url)),
    targets: new HintedLookup(),
    create: (url, standing) => {
      const entry = {
        url,
        standing,
        depth: FAR,
        hops: FAR,
        isListed: false,
        isIn: false,
        isSettled: false,
        priority: 0,
        suspicion: null,
        turn: 0,
        place: -1,
        settled: null,
      };
      this.#byUrl.set(comparable(url), entry);
      return entry;
    },
    touch: (entry) => entry.place > 0 && this.#queues.get(hostOf(entry.url))!.put(entry),
    enqueue: (entry) => {
      // Redirect targets go first, so that a chain is not strung out over a whole level of the crawl.
      entry.turn = entry.hops > 0 ? -++this.#turns : ++this.#turns;
      this.#queue(entry);
    },
    putOutside: (key, entry) => listAt(this.#outside, key).push(entry),
    onward: (entry) => entry.settled!,
  };

  readonly #results: ResultWriter<MemoryEntry> = {
    saveResult: (entry, { page, details, targets, redirect }) => {
      const { url, outcome, status, reason, title, links } = page;
      const { detail, facts, contentHash, latencyMs = null } = details;
      if (outcome === 'ok') this.#pageByHost.set(hostOf(url), url);
      const anchors = details.anchors ?? (links[0]?.text === undefined ? null : packAnchors(links));
      entry.settled = {
        outcome,
        status,
        reason,
        detail,
        title,
        redirect,
        isInLoop: false,
        targets,
        facts: facts && this.#facts.push(facts),
        anchors,
      };
      if (contentHash)
        entry.settled.figures = { hash: Buffer.from(contentHash).toString('hex').toUpperCase(), latencyMs };
    },
    removeResult: (entry) => (entry.settled = null),
    markLoop: (entry) => (entry.settled!.isInLoop = true),
  };

  constructor({ hashes = false, facts = [] }: Partial<Store['keeps']> = {}) {
    this.keeps = { anchors: false, hashes, bodies: false, facts };
    this.storedFacts = [...facts];
  }

  async resume(): Promise<Resumption> {
    return { waiting: 0, pages: 0, landings: [], origins: [], feeds: [] };
  }

  async addSeeds(seeds: readonly StoredSeed[], rules: Rules): Promise<Changes> {
    return this.#step(rules, ({ step }) => {
      for (const seed of seeds) {
        const { url } = step.seed(seed.url);
        if (!this.#seeds.has(url)) this.#seeds.set(url, { ...seed, url });
      }
    });
  }

  async addListed(listings: readonly Listing[], rules: Rules): Promise<Changes> {
    return this.#step(rules, ({ step }) => {
      for (const { url } of listings) step.list(url);
    });
  }

  async fallBack(url: string, rules: Rules): Promise<Changes> {
    const seed = this.#seeds.get(url)!;
    seed.hasFallenBack = true;
    return this.#step(rules, ({ step }) => step.seed(seed.fallbackUrl!));
  }

  async reopen(url: string, rules: Rules): Promise<Changes> {
    return this.#step(rules, (update) => requeue(update, this.#entryOf(url)));
  }

  async *requeueUnanswered(): AsyncIterable<Changes> {}

  async pagesOn(hosts: readonly string[]): Promise<(string | null)[]> {
    return hosts.map((host) => this.#pageByHost.get(host) ?? null);
  }

  /** The frontier has seen them all. */
  async recentPages(): Promise<string[]> {
    return [];
  }

  async widen(scopeKeys: readonly string[], rules: Rules): Promise<Changes> {
    return this.#step(rules, ({ step }) => {
      for (const key of scopeKeys) {
        const entries = this.#outside.get(key) ?? [];
        for (const entry of entries) if (rules.isInScope(entry.url)) step.admit(entry);
        const left = entries.filter((entry) => entry.standing === 'outside');
        if (left.length > 0) this.#outside.set(key, left);
        else this.#outside.delete(key);
      }
    });
  }

  async take(hosts: readonly string[], limit: number): Promise<Waiting[][]> {
    return hosts.map((host) => {
      const queue = this.#queues.get(host);
      const taken: Waiting[] = [];
      while (queue && taken.length < limit) {
        const entry = queue.pop();
        if (!entry) break;
        const fallbackUrl = entry.depth === 0 ? (this.#seeds.get(entry.url)?.fallbackUrl ?? null) : null;
        const { url, priority, suspicion } = entry;
        const waiting: Waiting = { url, depth: depthOf(entry), priority, fallbackUrl, validators: null };
        taken.push(suspicion ? { ...waiting, suspicion } : waiting);
      }
      if (taken.length < limit) this.#queues.delete(host);
      return taken;
    });
  }

  async settle(settlements: readonly Settlement[], rules: Rules): Promise<Changes> {
    const changes = this.#step(rules, (update) => {
      for (const settlement of settlements) settleFirst(update, this.#entryOf(settlement.page.url), settlement);
    });
    for (const { page } of settlements) {
      const { depth, outcome, reason } = this.#rowOf(this.#entryOf(page.url));
      page.depth = depth;
      page.outcome = outcome;
      page.reason = reason;
    }
    return changes;
  }

  async actions(): Promise<Target[]> {
    const targets: Target[] = [];
    for (const entry of this.#byUrl.values())
      if (entry.suspicion === 'action' && entry.standing === 'admitted' && !entry.isIn) targets.push(targetOf(entry));
    return targets;
  }

  async trapNotes(): Promise<[host: string, json: string][]> {
    return [];
  }

  async saveTrapNote(): Promise<void> {}

  async unchecked(): Promise<Target[]> {
    const entries = [...this.#outside.values()]
      .flat()
      .filter(({ url, standing }) => standing === 'outside' && !this.#checks.has(url));
    return entries.map(targetOf);
  }

  async saveChecks(rows: readonly Row[]): Promise<void> {
    for (const row of rows) this.#checks.set(row.url, row);
  }

  async saveResources(resources: readonly Resource[]): Promise<void> {
    for (const resource of resources) this.#resources.set(resourceKey(resource), resource);
  }

  async dueResourceKeys(): Promise<Set<string>> {
    return new Set();
  }

  async lastCheckOf(url: string): Promise<Row | undefined> {
    return this.#checks.get(url);
  }

  async resources(): Promise<Resource[]> {
    return [...this.#resources.values()];
  }

  async pageUrls(): Promise<string[]> {
    return [...this.#byUrl.values()].flatMap(({ url, settled }) => (settled?.outcome === 'ok' ? url : []));
  }

  async figures(urls: readonly string[]): Promise<PageFigures[]> {
    return urls.map((url) => {
      const entry = this.#entryOf(url);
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
      const { facts } = this.#entryOf(url).settled!;
      return facts === undefined ? {} : this.#facts.at(facts);
    });
  }

  async has(url: string): Promise<boolean> {
    return this.#entries.find(url)?.isIn ?? false;
  }

  async *seeds(): AsyncIterable<StoredSeed[]> {
    yield [...this.#seeds.values()];
  }

  async rows(urls: readonly string[]): Promise<Row[]> {
    return urls.map((url) => this.#rowOf(this.#entryOf(url)));
  }

  async *otherRows(): AsyncIterable<Row[]> {
    const rows = this.#finalChecks;
    for (const entry of this.#byUrl.values()) {
      if (entry.settled && entry.settled.outcome !== 'ok') rows.push(this.#rowOf(entry));
    }
    yield rows.sort((a, b) => (a.url < b.url ? -1 : 1));
  }

  async endings(): Promise<EndingCount[]> {
    const endings: EndingCount[] = this.#finalChecks.map((row) => ({ ...row, isCheck: true, count: 1 }));
    const pages = new Map<number | null, number>();
    for (const entry of this.#byUrl.values()) {
      const { settled } = entry;
      if (settled?.outcome === 'ok' && !settled.detail) pages.set(settled.status, (pages.get(settled.status) ?? 0) + 1);
      else if (settled) endings.push({ ...this.#rowOf(entry), detail: settled.detail, isCheck: false, count: 1 });
    }
    for (const [status, count] of pages) endings.push({ outcome: 'ok', status, reason: null, isCheck: false, count });
    return endings;
  }

  async waitingCount(): Promise<number> {
    let count = 0;
    for (const { url, isIn, isSettled } of this.#byUrl.values())
      count += Number(isIn && !isSettled && !this.#seeds.get(url)?.hasFallenBack);
    return count;
  }

  async links(urls: readonly string[]): Promise<Link[][]> {
    return urls.map((url) => {
      const { anchors, targets } = this.#entryOf(url).settled!;
      return anchors
        ? anchoredLinks(anchors, (at) => targets[at]!.url)
        : targets.map((target) => ({ url: target.url }));
    });
  }

  async packedLinks(urls: readonly string[]): Promise<PackedLinks> {
    const keys = new Map<MemoryEntry, number>();
    const keyOf = (target: MemoryEntry): number => keys.get(target) ?? keys.set(target, keys.size).size - 1;
    const pages = urls.map((url): PackedLinks['pages'][number] => {
      const { anchors, targets } = this.#entryOf(url).settled!;
      return [targets.map(keyOf), anchors];
    });
    return { urls: new Map(Array.from(keys, ([{ url }, key]) => [key, url])), pages };
  }

  async close(): Promise<void> {}

  get #finalChecks(): Row[] {
    return [...this.#checks.values()].filter(({ url }) => this.#entryOf(url).standing === 'outside');
  }

  #entryOf(url: string): MemoryEntry {
    return this.#entries.find(url)!;
  }

  #queue(entry: MemoryEntry): void {
    const host = hostOf(entry.url);
    let queue = this.#queues.get(host);
    if (!queue) this.#queues.set(host, (queue = priorityHeap()));
    queue.put(entry);
  }

  #step(rules: Rules, write: (update: Update<MemoryEntry, ResultWriter<MemoryEntry>>) => void): Changes {
    this.#maxRedirects = rules.maxRedirects;
    const step = new Step(this.#entries, this.#results, rules);
    write({ step, entries: this.#entries, results: this.#results });
    return step.finish();
  }

  #rowOf(entry: MemoryEntry): Row {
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
    const isEndless = isInLoop || (redirect !== null && redirect.hops > this.#maxRedirects);
    return isEndless ? inLoop(row) : row;
  }
}
