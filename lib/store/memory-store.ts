import type { Link, Outcome, Page } from '../records.js';
import { Fifo } from '../stream/fifo.js';
import { hostOf } from '../url/names.js';
import type { Changes, Row, Rules, Standing, Store, StoredSeed, Waiting } from './store.js';

/** No allowed chain of redirects is longer, so the search for a loop stops here. */
const LONGEST_LOOP = 101;
/** The depth or hops of a URL that nothing has reached. */
const FAR = 2 ** 30;

interface Settled {
  outcome: Outcome;
  status: number | null;
  reason: string | null;
  title: string;
  redirect: Entry | null;
  isInLoop: boolean;
  targets: Entry[];
  /** Kept only when they carry anchors. */
  links: Link[] | null;
}

interface Entry {
  url: string;
  standing: Standing;
  depth: number;
  /** The fewest redirects from a seed or from the target of a link. */
  hops: number;
  /** Named by a sitemap or feed, or the target of such a URL's redirect. */
  isListed: boolean;
  wasQueued: boolean;
  settled: Settled | null;
}

/** Redirect targets go first, so that a chain is not strung out over a whole level of the crawl. */
interface HostQueue {
  redirected: Entry[];
  linked: Fifo<Entry>;
}

/** One atomic step: its rules, and what it has changed so far. */
interface Step extends Changes {
  rules: Rules;
  /** Settled entries that came nearer to a seed and have yet to pass that on. */
  lowered: Entry[];
}

export class MemoryStore implements Store {
  readonly #entries = new Map<string, Entry>();
  readonly #queues = new Map<string, HostQueue>();
  readonly #outside = new Map<string, Entry[]>();
  /** Each seed with its fallback. */
  readonly #seeds = new Map<string, string | null>();
  #maxRedirects = Infinity;

  async addSeeds(seeds: readonly StoredSeed[], rules: Rules): Promise<Changes> {
    return this.#step(rules, (step) => {
      for (const seed of seeds) this.#addSeed(seed, step);
    });
  }

  async addListed(urls: readonly string[], rules: Rules): Promise<Changes> {
    return this.#step(rules, (step) => {
      for (const url of urls) this.#reach(this.#see({ url }, false, rules), FAR, 0, step, true);
    });
  }

  async fallBack(url: string, rules: Rules): Promise<Changes> {
    const fallbackUrl = this.#seeds.get(url)!;
    this.#seeds.delete(url);
    return this.#step(rules, (step) => this.#addSeed({ url: fallbackUrl, fallbackUrl: null }, step));
  }

  async reopen(url: string, rules: Rules): Promise<Changes> {
    const entry = this.#entries.get(url)!;
    entry.settled = null;
    entry.wasQueued = false;
    return this.#step(rules, (step) => this.#queueIfDue(entry, step));
  }

  async widen(scopeKeys: readonly string[], rules: Rules): Promise<Changes> {
    return this.#step(rules, (step) => {
      for (const key of scopeKeys) {
        const entries = this.#outside.get(key) ?? [];
        for (const entry of entries) {
          if (rules.isInScope(entry.url)) entry.standing = 'admitted';
          this.#queueIfDue(entry, step);
        }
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
        const entry = queue.redirected.pop() ?? queue.linked.shift();
        if (!entry) break;
        const fallbackUrl = entry.depth === 0 ? (this.#seeds.get(entry.url) ?? null) : null;
        taken.push({ url: entry.url, depth: depthOf(entry), fallbackUrl });
      }
      if (taken.length < limit) this.#queues.delete(host);
      return taken;
    });
  }

  async settle(pages: readonly Page[], rules: Rules): Promise<Changes> {
    const changes = this.#step(rules, (step) => {
      for (const page of pages) this.#settleOne(page, step);
    });
    for (const page of pages) {
      const { depth, outcome, reason } = this.#rowOf(this.#entries.get(page.url)!);
      page.depth = depth;
      page.outcome = outcome;
      page.reason = reason;
    }
    return changes;
  }

  async has(url: string): Promise<boolean> {
    return this.#entries.get(url)?.wasQueued ?? false;
  }

  async *seeds(): AsyncIterable<StoredSeed[]> {
    yield Array.from(this.#seeds, ([url, fallbackUrl]) => ({ url, fallbackUrl }));
  }

  async rows(urls: readonly string[]): Promise<Row[]> {
    return urls.map((url) => this.#rowOf(this.#entries.get(url)!));
  }

  async *otherRows(): AsyncIterable<Row[]> {
    const rows: Row[] = [];
    for (const entry of this.#entries.values()) {
      if (entry.settled && entry.settled.outcome !== 'ok') rows.push(this.#rowOf(entry));
    }
    yield rows.sort((a, b) => (a.url < b.url ? -1 : 1));
  }

  async links(urls: readonly string[]): Promise<Link[][]> {
    return urls.map((url) => {
      const { links, targets } = this.#entries.get(url)!.settled!;
      return links ?? targets.map((target) => ({ url: target.url }));
    });
  }

  #step(rules: Rules, write: (step: Step) => void): Changes {
    this.#maxRedirects = rules.maxRedirects;
    const step: Step = { rules, queued: [], landings: [], lowered: [] };
    write(step);
    // The list grows while it is walked, which makes this a breadth-first search.
    for (const entry of step.lowered) this.#passOn(entry, step);
    return { queued: step.queued, landings: step.landings };
  }

  #addSeed({ url, fallbackUrl }: StoredSeed, step: Step): void {
    const entry = this.#entries.get(url) ?? this.#create(url, 'admitted');
    if (entry.standing !== 'refused') entry.standing = 'admitted';
    if (!this.#seeds.has(url)) this.#seeds.set(entry.url, fallbackUrl);
    this.#reach(entry, 0, 0, step);
    this.#queueIfDue(entry, step);
  }

  #settleOne({ url, outcome, status, reason, title, redirectTo, links }: Page, step: Step): void {
    const entry = this.#entries.get(url)!;
    const targets = links.map((link) => this.#see(link, false, step.rules));
    entry.settled = {
      outcome,
      status,
      reason,
      title,
      redirect: redirectTo === null ? null : this.#see({ url: redirectTo }, entry.depth === 0, step.rules),
      isInLoop: false,
      targets,
      links: links[0]?.text === undefined ? null : links.map((link, at) => ({ ...link, url: targets[at]!.url })),
    };
    if (redirectTo !== null) markLoop(entry);
    this.#passOn(entry, step);
  }

  #see(link: Link, isSeedRedirect: boolean, rules: Rules): Entry {
    const known = this.#entries.get(link.url);
    if (known) return known;
    const entry = this.#create(link.url, rules.judge(link, isSeedRedirect));
    if (entry.standing === 'outside') {
      const key = rules.scopeKey(entry.url);
      if (!this.#outside.get(key)?.push(entry)) this.#outside.set(key, [entry]);
    }
    return entry;
  }

  #create(url: string, standing: Standing): Entry {
    const entry: Entry = { url, standing, depth: FAR, hops: FAR, isListed: false, wasQueued: false, settled: null };
    this.#entries.set(url, entry);
    return entry;
  }

  #passOn(entry: Entry, step: Step): void {
    const { redirect, targets } = entry.settled!;
    if (redirect) this.#reach(redirect, entry.depth, entry.hops + 1, step, entry.isListed);
    else if (entry.depth === 0) step.landings.push(entry.url);
    for (const target of targets) this.#reach(target, entry.depth + 1, 0, step);
  }

  #reach(entry: Entry, depth: number, hops: number, step: Step, isListed = false): void {
    if (depth >= entry.depth && hops >= entry.hops && (entry.isListed || !isListed)) return;
    entry.isListed ||= isListed;
    entry.depth = Math.min(entry.depth, depth);
    entry.hops = Math.min(entry.hops, hops);
    if (depth === 0 && (entry.standing === 'outside' || entry.standing === 'unlisted')) entry.standing = 'admitted';
    if (entry.settled) step.lowered.push(entry);
    else this.#queueIfDue(entry, step);
  }

  #queueIfDue(entry: Entry, { rules, queued }: Step): void {
    if (entry.wasQueued || entry.standing !== 'admitted') return;
    if ((entry.depth > rules.maxDepth && !entry.isListed) || entry.hops > rules.maxRedirects) return;
    entry.wasQueued = true;
    const host = hostOf(entry.url);
    let queue = this.#queues.get(host);
    if (!queue) this.#queues.set(host, (queue = { redirected: [], linked: new Fifo() }));
    (entry.hops > 0 ? queue.redirected : queue.linked).push(entry);
    queued.push(entry.url);
  }

  #rowOf(entry: Entry): Row {
    const { outcome, status, reason, title, redirect, isInLoop } = entry.settled!;
    const row = {
      url: entry.url,
      outcome,
      status,
      reason,
      depth: depthOf(entry),
      redirectTo: redirect?.url ?? null,
      title,
    };
    const isEndless = isInLoop || (redirect !== null && redirect.hops > this.#maxRedirects);
    return isEndless ? { ...row, outcome: 'failed', reason: 'redirect-loop' } : row;
  }
}

function depthOf({ depth }: Entry): number | null {
  return depth === FAR ? null : depth;
}

/** Marks every member of the loop that a redirect closes, so that the rows do not depend on which came last. */
function markLoop(closing: Entry): void {
  const chain = [closing];
  for (let next = closing.settled?.redirect; next !== closing; next = next.settled?.redirect) {
    if (!next || chain.push(next) > LONGEST_LOOP) return;
  }
  for (const entry of chain) entry.settled!.isInLoop = true;
}
