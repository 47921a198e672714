import { packAnchors } from '../../core/anchors.js';
import { type Heap, priorityHeap } from '../../core/collections/heap.js';
import { HintedLookup } from '../../core/collections/link-hints.js';
import { listAt } from '../../core/collections/lists.js';
import { comparable, hostOf } from '../../core/url/names.js';
import { depthOf, type Entries, type Entry, FAR, Step } from '../admission.js';
import { type Resource, resourceKey } from '../resource.js';
import { requeue, type ResultWriter, settleFirst, type Update } from '../settling.js';
import type {
  Changes,
  Listing,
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
import { type MemoryEntry, MemoryResults } from './memory-results.js';

const targetOf = (entry: Entry): Target => ({
  url: entry.url,
  depth: depthOf(entry),
  ...(entry.suspicion && { suspicion: entry.suspicion }),
});

/** The store of a crawl without a state. */
export class MemoryStore extends MemoryResults implements Store {
  readonly keeps: Store['keeps'];
  phase = 'crawl' as const;
  readonly backlog = new MemoryBacklog((url) => this.#queue(this.entryOf(url)));
  readonly #pageByHost = new Map<string, string>();
  readonly #queues = new Map<string, Heap<MemoryEntry>>();
  readonly #outside = new Map<string, MemoryEntry[]>();
  #turns = 0;

  readonly #entries: Entries<MemoryEntry> = {
    find: (url) => this.entriesByUrl.get(comparable(url)),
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
      this.entriesByUrl.set(comparable(url), entry);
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
        facts: facts && this.factList.push(facts),
        anchors,
      };
      if (contentHash)
        entry.settled.figures = { hash: Buffer.from(contentHash).toString('hex').toUpperCase(), latencyMs };
    },
    removeResult: (entry) => (entry.settled = null),
    markLoop: (entry) => (entry.settled!.isInLoop = true),
  };

  constructor({ hashes = false, facts = [] }: Partial<Store['keeps']> = {}) {
    super(facts);
    this.keeps = { anchors: false, hashes, bodies: false, facts };
  }

  async resume(): Promise<Resumption> {
    return { waiting: 0, pages: 0, landings: [], origins: [], feeds: [] };
  }

  async addSeeds(seeds: readonly StoredSeed[], rules: Rules): Promise<Changes> {
    return this.#step(rules, ({ step }) => {
      for (const seed of seeds) {
        const { url } = step.seed(seed.url);
        if (!this.seedsByUrl.has(url)) this.seedsByUrl.set(url, { ...seed, url });
      }
    });
  }

  async addListed(listings: readonly Listing[], rules: Rules): Promise<Changes> {
    return this.#step(rules, ({ step }) => {
      for (const { url } of listings) step.list(url);
    });
  }

  async fallBack(url: string, rules: Rules): Promise<Changes> {
    const seed = this.seedsByUrl.get(url)!;
    seed.hasFallenBack = true;
    return this.#step(rules, ({ step }) => step.seed(seed.fallbackUrl!));
  }

  async reopen(url: string, rules: Rules): Promise<Changes> {
    return this.#step(rules, (update) => requeue(update, this.entryOf(url)));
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
        const fallbackUrl = entry.depth === 0 ? (this.seedsByUrl.get(entry.url)?.fallbackUrl ?? null) : null;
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
      for (const settlement of settlements) settleFirst(update, this.entryOf(settlement.page.url), settlement);
    });
    for (const { page } of settlements) {
      const { depth, outcome, reason } = this.rowOf(this.entryOf(page.url));
      page.depth = depth;
      page.outcome = outcome;
      page.reason = reason;
    }
    return changes;
  }

  async actions(): Promise<Target[]> {
    const targets: Target[] = [];
    for (const entry of this.entriesByUrl.values())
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
      .filter(({ url, standing }) => standing === 'outside' && !this.checksByUrl.has(url));
    return entries.map(targetOf);
  }

  async saveChecks(rows: readonly Row[]): Promise<void> {
    for (const row of rows) this.checksByUrl.set(row.url, row);
  }

  async saveResources(resources: readonly Resource[]): Promise<void> {
    for (const resource of resources) this.resourcesByKey.set(resourceKey(resource), resource);
  }

  async dueResourceKeys(): Promise<Set<string>> {
    return new Set();
  }

  async lastCheckOf(url: string): Promise<Row | undefined> {
    return this.checksByUrl.get(url);
  }

  async has(url: string): Promise<boolean> {
    return this.#entries.find(url)?.isIn ?? false;
  }

  #queue(entry: MemoryEntry): void {
    const host = hostOf(entry.url);
    let queue = this.#queues.get(host);
    if (!queue) this.#queues.set(host, (queue = priorityHeap()));
    queue.put(entry);
  }

  #step(rules: Rules, write: (update: Update<MemoryEntry, ResultWriter<MemoryEntry>>) => void): Changes {
    this.maxRedirects = rules.maxRedirects;
    const step = new Step(this.#entries, this.#results, rules);
    write({ step, entries: this.#entries, results: this.#results });
    return step.finish();
  }
}
