import { packAnchors, unpackAnchors } from '../core/anchors.js';
import type { HintedLookup } from '../core/collections/link-hints.js';
import type { Link } from '../core/records.js';
import type { Changes, Raise, Row, Rules, Settlement, Standing, Suspicion } from './store.js';

/** The depth or hops of a URL that nothing has reached. */
export const FAR = 1 << 30;
/** No allowed chain of redirects is longer, so the search for a loop stops here. */
const LONGEST_LOOP = 101;
/** What a page without cash passes on, such as one from a sitemap, so that its links still get an order among themselves. */
const LEAST_CASH = 1e-100;

export interface Entry {
  url: string;
  standing: Standing;
  depth: number;
  /** The fewest redirects from a seed or from the target of a link. */
  hops: number;
  /** Named by a sitemap or feed, or the target of such a URL's redirect. */
  isListed: boolean;
  /** It belongs to the crawl: it is waiting, in flight or settled. */
  isIn: boolean;
  isSettled: boolean;
  /** It only rises, and only until the URL is settled. */
  priority: number;
  suspicion: Suspicion | null;
}

export interface Onward<E> {
  redirect: E | null;
  targets: E[];
}

/** Where a store keeps its entries. Within a step, one URL is always the same object. */
export interface Entries<E extends Entry> {
  /** The entry of that spelling, or else of one that is `comparable` to it. */
  find(url: string): E | undefined;
  /** Stands in front of `find` for links, for as long as the entries stay the same objects. */
  readonly targets?: HintedLookup<E>;
  create(url: string, standing: Standing): E;
  /** The entry's fields have changed. */
  touch(entry: E): void;
  enqueue(entry: E): void;
  putOutside(scopeKey: string, entry: E): void;
  /** Where a settled entry leads. */
  onward(entry: E): Onward<E>;
}

export function depthOf({ depth }: Pick<Entry, 'depth'>): number | null {
  return depth >= FAR ? null : depth;
}

/** The row of a redirect that is in a loop, or whose chain is too long. */
export function inLoop<Ended extends Pick<Row, 'outcome' | 'reason'>>(row: Ended): Ended {
  return { ...row, outcome: 'failed', reason: 'redirect-loop' };
}

/** One atomic step of a store: how depth and admission spread from URL to URL. It is the same for every store. */
export class Step<E extends Entry> {
  readonly isRevisit: boolean;
  readonly comparesContent: boolean;
  readonly #entries: Entries<E>;
  readonly #results: { removeResult(entry: E): void };
  readonly #rules: Rules;
  readonly #changes: Changes = { queued: [], landings: [] };
  readonly #redirects: E[] = [];
  readonly #raised = new Set<E>();
  /** Settled entries that came nearer to a seed and have yet to pass that on. */
  readonly #lowered = new Set<E>();
  #hasRenamed = false;

  /** With `isRevisit`, `finish` reports no queued URLs to the frontier. A later phase of the recrawl fetches them. */
  constructor(entries: Entries<E>, results: { removeResult(entry: E): void }, rules: Rules, isRevisit = false) {
    this.#results = results;
    this.isRevisit = isRevisit;
    this.comparesContent = rules.comparesContent ?? false;
    this.#entries = entries;
    this.#rules = rules;
  }

  /** The entry of a link's target, which is judged if it is new. The link takes that entry's name and spelling. */
  see(link: Link, isSeedRedirect = false): E {
    const written = link.url;
    link.url = this.nameOf(written);
    const known = this.#entries.find(link.url);
    if (known) link.url = known.url;
    this.#hasRenamed ||= link.url !== written;
    if (known) return known;
    const standing = this.#rules.judge(link, isSeedRedirect);
    // Where a seed redirects to widens the scope only once the revisit's round is believed, when the crawl is traced again.
    const mustWait = this.isRevisit && isSeedRedirect && standing === 'admitted' && !this.#rules.isInScope(link.url);
    const entry = this.#create(link, mustWait ? 'outside' : standing);
    if (entry.standing === 'outside') this.#entries.putOutside(this.#rules.scopeKey(entry.url), entry);
    return entry;
  }

  nameOf(url: string): string {
    return this.#rules.nameOf?.(url) ?? url;
  }

  /** The same for a page's links, of which those that now repeat another are dropped. */
  seeLinks({ page, details }: Settlement): E[] {
    this.#hasRenamed = false;
    const see = (link: Link): E => this.see(link);
    const targets = this.#entries.targets?.valuesOf(page.links, see) ?? page.links.map(see);
    const { isBarren } = details;
    const actions = page.redirectTo === null ? details.actions : undefined;
    for (const place of actions ?? []) this.#noteLink(targets[place]!, 'action');
    for (let place = 0; place < targets.length; place++)
      if ((isBarren || targets[place]!.suspicion !== null) && !actions?.has(place))
        this.#noteLink(targets[place]!, isBarren ? 'doubtful' : null);
    if (!this.#hasRenamed) return targets;
    const distinct = new Set<E>();
    const isFirst = targets.map((target) => distinct.size < distinct.add(target).size);
    page.links = page.links.filter((_, at) => isFirst[at]);
    details.anchors &&= packAnchors(unpackAnchors(details.anchors).filter((_, at) => isFirst[at]));
    return [...distinct];
  }

  /** The same for where a page redirects to. */
  seeRedirect({ page, details }: Settlement, { depth, suspicion }: E): E | null {
    if (page.redirectTo === null) return null;
    const target = this.see({ url: page.redirectTo }, depth === 0);
    page.redirectTo = target.url;
    this.#noteLink(target, details.actions?.has(0) ? 'action' : suspicion === 'doubtful' ? suspicion : null);
    return target;
  }

  seed(url: string): E {
    const entry = this.#entries.find(url) ?? this.#create({ url }, 'admitted');
    if (entry.depth > 0 && this.#rules.order === 'cash') this.#pay(entry, 1);
    this.#noteLink(entry, null);
    this.#reach(entry, 0, 0);
    if (entry.standing !== 'refused') this.admit(entry);
    return entry;
  }

  list(url: string): E {
    const entry = this.see({ url });
    this.#noteLink(entry, null);
    this.#reach(entry, FAR, 0, true);
    return entry;
  }

  admit(entry: E): void {
    if (entry.standing === 'admitted' && entry.isIn) return;
    entry.standing = 'admitted';
    this.#entries.touch(entry);
    this.#takeIn(entry);
  }

  /** For an entry that has just got its first result. Its cash is divided among its links, as in OPIC. */
  settle(entry: E, onward: Onward<E>): void {
    if (this.#rules.order === 'cash') {
      const payees = onward.redirect ? [onward.redirect] : onward.targets;
      for (const payee of payees) this.#pay(payee, Math.max(entry.priority, LEAST_CASH) / payees.length);
    }
    this.#passOn(entry, onward);
  }

  /** Queues what a staged result leads to, as plain links, for a trial to fetch. Tracing the crawl again undoes it. */
  reachFrom({ depth }: E, targets: readonly E[]): void {
    for (const target of targets) this.#reach(target, depth + 1, 0);
  }

  /** The frontier refused the URL as a trap, but a link from a good page came in meanwhile. */
  noteWronged({ url }: E): void {
    (this.#changes.wronged ??= []).push(url);
  }

  #passOn(entry: E, { redirect, targets }: Onward<E>): void {
    if (redirect) {
      this.#reach(redirect, entry.depth, entry.hops + 1, entry.isListed);
      this.#redirects.push(redirect);
    } else if (entry.depth === 0) {
      this.#changes.landings.push(entry.url);
    }
    for (const target of targets) this.#reach(target, entry.depth + 1, 0);
  }

  /** The members of the loop that a settled redirect is in, if any. */
  loopOf(start: E): E[] {
    const chain = [start];
    const after = (entry: E): E | null => (entry.isSettled ? this.#entries.onward(entry).redirect : null);
    for (let next = after(start); next !== start; next = after(next)) {
      if (!next || chain.push(next) > LONGEST_LOOP) return [];
    }
    return chain;
  }

  /** The entries that `spread` will ask `onward` about. A store that has to load that first calls the two in turn. */
  get lowered(): E[] {
    return [...this.#lowered];
  }

  spread(entries: Iterable<E>): void {
    for (const entry of entries) {
      this.#lowered.delete(entry);
      this.#passOn(entry, this.#entries.onward(entry));
    }
  }

  finish(): Changes {
    // The set grows while it is walked, which makes this a breadth-first search.
    this.spread(this.#lowered);
    if (this.isRevisit) return { queued: [], landings: this.#changes.landings };
    const awaited = this.#redirects.filter((target) => target.isIn && !target.isSettled).map(({ url }) => url);
    const raised = [...this.#raised].flatMap((it): Raise[] =>
      it.isIn && !it.isSettled ? [[it.url, it.priority]] : [],
    );
    if (awaited.length > 0) this.#changes.awaited = awaited;
    if (raised.length > 0) this.#changes.raised = raised;
    return this.#changes;
  }

  #create(link: Link, standing: Standing): E {
    const entry = this.#entries.create(link.url, standing);
    const { order } = this.#rules;
    if (typeof order === 'function' && standing !== 'refused') entry.priority = order(link);
    return entry;
  }

  /** A URL is as suspect as the least suspect link to it. One that was refused for its suspicion is queued after all. */
  #noteLink(entry: E, link: 'action' | 'doubtful' | null): void {
    const { suspicion } = entry;
    const isFirst = suspicion === null && entry.hops === FAR && !entry.isIn && !entry.isSettled;
    const isBetter = suspicion !== null && (link === null || (link === 'doubtful' && suspicion === 'action'));
    if (link === suspicion || !(isFirst || isBetter)) return;
    entry.suspicion = link;
    if (entry.isSettled) {
      this.#results.removeResult(entry);
      this.#lowered.delete(entry);
      entry.isSettled = entry.isIn = false;
    }
    this.#entries.touch(entry);
    this.#takeIn(entry);
  }

  #pay(entry: E, cash: number): void {
    if (entry.isSettled) return;
    entry.priority += cash;
    this.#entries.touch(entry);
    this.#raised.add(entry);
  }

  #reach(entry: E, depth: number, hops: number, isListed = false): void {
    if (depth >= entry.depth && hops >= entry.hops && (entry.isListed || !isListed)) return;
    entry.depth = Math.min(entry.depth, depth);
    entry.hops = Math.min(entry.hops, hops);
    entry.isListed ||= isListed;
    if (depth === 0 && (entry.standing === 'outside' || entry.standing === 'unlisted')) entry.standing = 'admitted';
    this.#entries.touch(entry);
    this.#takeIn(entry);
  }

  /** Queues an entry that the rules now let in. A settled entry is not queued: `spread` passes its depth on to its targets. */
  #takeIn(entry: E): void {
    const isTooFar = (entry.depth > this.#rules.maxDepth && !entry.isListed) || entry.hops > this.#rules.maxRedirects;
    if (entry.standing !== 'admitted' || isTooFar) return;
    if (entry.isSettled) {
      this.#lowered.add(entry);
    } else if (entry.suspicion === 'action' && !this.#rules.followsActions) {
      return;
    } else if (!entry.isIn) {
      this.#entries.enqueue(entry);
      this.#changes.queued.push(entry.url);
      if (this.#rules.order) this.#raised.add(entry);
    }
    entry.isIn = true;
  }
}
