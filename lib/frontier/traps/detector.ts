// A trap is found by what it yields. A page is barren if its text has nothing new and it links to no new page of a family that
// yields. After a long streak of barren pages their family is stopped. Even then, only URLs that nothing but barren pages link
// to are refused, so a real page is lost only if neither it nor its family nor its sources look real.
import { LRUCache } from 'lru-cache';
import { smallHash } from '../../core/hashes.js';
import { type Answer, lengthOf } from '../../core/http/messages.js';
import { type CrawlOptions, sparingWarner } from '../../core/options/options.js';
import type { Page, Sketch } from '../../core/records.js';
import { hostOf, targetOf, withoutQuery } from '../../core/url/names.js';
import { ENDLESS_FAMILY, type Store } from '../../store/store.js';
import { Sampler } from './sampler.js';
import { lengthen, newStreak, patternOf, type Streak } from './streak.js';

/** Barren pages in a row that stop a family. A trap that makes ever new families is stopped by its host's streak. */
const FAMILY_LIMIT = 1000;
const HOST_LIMIT = 2000;
/** A page that differs only by a new word or number of its URL may be a terse product, or page 5,000 of an empty list. */
const ECHO_WEIGHT = 0.1;
const DISOWNED_WEIGHT = 4;
/** While pages yield, the gap between two samples doubles up to this. */
const MOST_SKIPPED = 256;
/** From this many barren pages in a row, each page is sampled, whatever that costs. */
const ALARMING_STREAK = 5;
const MAX_HOSTS = 500;
const MAX_FAMILIES = 200;
/** For each of two generations. What is forgotten counts as new, which errs on the safe side. */
const MAX_SEEN = 250_000;
const MAX_NOTED_BLOCKS = 4096;
const NOTE_EVERY = 100;

/** Keeps the crawl open during a call of the store, whose failure is the crawl's. */
type Holding = (call: () => Promise<void>) => Promise<unknown>;

interface Sampled {
  streak: Streak;
  /** Pages between the last sample and the next. It is 0 after a sample with nothing new at all. */
  gap: number;
}

interface Family extends Sampled {
  /** Pages still to pass before the next sample. */
  toSkip: number;
  /** Its last sample had something new of its own. */
  yields: boolean;
  /** That was only an echo of its URL. */
  echoes: boolean;
  /** Its pages since that sample. */
  unsampled: number;
  stoppedAs?: string;
}

interface HostRecord extends Sampled {
  families: Map<string, Family>;
  /** Patterns of the streaks that the host as a whole has had. */
  stopped: string[];
  /** The blocks that its barren pages repeat. A resume needs them, or the first such pages would end the streak. */
  repeated: Set<number>;
  unnoted: number;
  /** Its first page may be indexed. A staging site disowns every page, so there that says nothing. */
  isPublic: boolean;
}

/** Its folders with their numbers masked, and then the names of its parameters, or else any last segment. */
export function familyOf(url: string): string {
  const target = targetOf(url);
  const path = withoutQuery(target).replace(/\d+/g, '0');
  const query = /\?(.*)/s.exec(target)?.[1];
  if (query === undefined) return path.replace(/[^/]+\/?$/, '*');
  const names = query.split(/[&;]/).map((pair) => pair.split('=', 1)[0]!.replace(/\d+/g, '0'));
  return `${path}?${[...new Set(names)].sort().join('&')}`.slice(0, 512);
}

function newHost(isPublic: boolean): HostRecord {
  return { streak: newStreak(), gap: 0, families: new Map(), stopped: [], repeated: new Set(), unnoted: 0, isPublic };
}

function isAlarming({ gap, streak }: Sampled): boolean {
  return gap === 0 && streak.length >= ALARMING_STREAK;
}

/** Its memory is bounded whatever the crawl's size. */
export class TrapDetector {
  readonly #store: Pick<Store, 'trapNotes' | 'saveTrapNote'>;
  readonly #holding: Holding;
  readonly #warn: (subject: string, message: string) => void;
  readonly #hosts = new LRUCache<string, HostRecord>({ maxSize: MAX_HOSTS, sizeCalculation: () => 1 });
  readonly #sampler = new Sampler();
  #seen = [new Set<number>(), new Set<number>()] as const;

  constructor(options: CrawlOptions, store: Pick<Store, 'trapNotes' | 'saveTrapNote'>, holding: Holding) {
    this.#holding = holding;
    this.#store = store;
    this.#warn = sparingWarner(options);
  }

  async resume(): Promise<void> {
    for (const [name, json] of await this.#store.trapNotes()) {
      const { families, repeated, ...rest } = JSON.parse(json) as Omit<HostRecord, 'families' | 'repeated'> & {
        families: [string, Family][];
        repeated: number[];
      };
      this.#hosts.set(name, { ...rest, families: new Map(families), repeated: new Set(repeated) });
      for (const hash of repeated) this.#isNew(hash);
    }
  }

  /** Asked once for each page, before it is read. */
  wantsSketch(url: string, answer: Answer): boolean {
    const name = hostOf(url);
    const isSuspect = this.#sampler.isSuspect(name, url, answer);
    const known = this.#hosts.get(name);
    if (known && isAlarming(known)) return true;
    if (!isSuspect) return false;
    const host = known ?? newHost(this.#sampler.isPublic(name));
    if (!known) this.#hosts.set(name, host);
    const family = this.#familyIn(host, url);
    if (isAlarming(family)) return true;
    if (family.toSkip-- > 0 || !this.#sampler.canAfford(lengthOf(answer.parts))) return false;
    family.toSkip = family.gap;
    return true;
  }

  /** Whether the page's links are doubtful. A page without a sketch is taken to be like its family's last sample. */
  isBarren(page: Page, sketch: Sketch | undefined): boolean {
    const name = hostOf(page.url);
    const host = this.#hosts.get(name);
    if (!host || (!sketch && host.streak.length === 0)) return false;
    if (!sketch) {
      const sampled = host.families.get(familyOf(page.url));
      if (sampled) sampled.unsampled++;
      return sampled?.echoes ?? false;
    }
    const family = this.#familyIn(host, page.url);
    const [ofHost, ofPath] = [smallHash(name), smallHash(name + withoutQuery(familyOf(page.url)))];
    const blocks = sketch.blocks.map((block) => block ^ ofHost);
    const isDisowned = sketch.isDisowned && host.isPublic;
    const mayBeNew = !sketch.isView && !isDisowned;
    const hasNewText = this.#countNew(blocks) > 0 && mayBeNew;
    const echoes = sketch.echoes.map((word) => smallHash(word, /^\d/.test(word) ? ofPath : ofHost));
    const hasNewEcho = this.#countNew(echoes) > 0 && mayBeNew;
    const isFruitful = hasNewText || (!isDisowned && this.#leadsToNew(page, host, family));
    family.yields = hasNewText || hasNewEcho;
    family.echoes = hasNewEcho && !isFruitful;
    const weight = hasNewEcho ? ECHO_WEIGHT * (family.unsampled + 1) : isDisowned ? DISOWNED_WEIGHT : 1;
    family.unsampled = 0;
    family.toSkip = host.gap = family.gap = isFruitful || hasNewEcho ? Math.min(2 * family.gap + 1, MOST_SKIPPED) : 0;
    if (isFruitful) {
      family.streak.length = host.streak.length = 0;
      return false;
    }

    if (!hasNewEcho)
      for (const hash of [...blocks, ...echoes]) if (host.repeated.size < MAX_NOTED_BLOCKS) host.repeated.add(hash);
    const hasStopped = this.#lengthen(host, family, page.url, weight);
    if (hasStopped || ++host.unnoted >= NOTE_EVERY) void this.#holding(() => this.#note(name, host));
    return true;
  }

  /** The detail for a doubtful URL that is refused, or null. */
  refusalOf(url: string): string | null {
    const pattern = this.#stoppedPattern(url);
    if (pattern === undefined) return null;
    this.#warn(
      `a trap at ${pattern.replace(/^\/\/|\\/g, '')}`,
      `a long run of pages brought no new content, so the rest is skipped, such as ${url}. --exclude '${pattern}' leaves them out from the start, and --follow-traps goes on`,
    );
    return `${ENDLESS_FAMILY}: ${pattern}`;
  }

  /** Saves the streaks that a resume should go on with. */
  async close(): Promise<void> {
    const hosts = [...this.#hosts].filter(([, host]) => host.unnoted > 0);
    await Promise.all(hosts.map(([name, host]) => this.#note(name, host)));
  }

  #stoppedPattern(url: string): string | undefined {
    const host = this.#hosts.get(hostOf(url));
    const family = host?.families.get(familyOf(url));
    return family?.stoppedAs ?? (family?.yields ? undefined : host?.stopped.find((it) => new RegExp(it).test(url)));
  }

  #lengthen(host: HostRecord, family: Family, url: string, weight: number): boolean {
    if (this.#stoppedPattern(url) !== undefined) return false;
    lengthen(family.streak, url, weight, FAMILY_LIMIT);
    lengthen(host.streak, url, weight, HOST_LIMIT);
    const streak =
      family.streak.length >= FAMILY_LIMIT ? family.streak : host.streak.length >= HOST_LIMIT ? host.streak : null;
    if (!streak) return false;
    const pattern = patternOf(streak);
    if (streak === family.streak) family.stoppedAs = pattern;
    else host.stopped = [...host.stopped.slice(1 - MAX_FAMILIES), pattern];
    host.streak.length = 0;
    return true;
  }

  /** A list says little itself. It counts by its new links to another family, whose pages do. */
  #leadsToNew({ url, links }: Page, host: HostRecord, own: Family): boolean {
    const leading = links.filter((link) => {
      const family = hostOf(link.url) === hostOf(url) ? host.families.get(familyOf(link.url)) : undefined;
      return family !== own && family?.yields;
    });
    return this.#countNew(leading.map((link) => smallHash(link.url))) > 0;
  }

  #familyIn({ families }: HostRecord, url: string): Family {
    const key = familyOf(url);
    const family = families.get(key) ?? {
      streak: newStreak(),
      gap: 0,
      toSkip: 0,
      yields: false,
      echoes: false,
      unsampled: 0,
    };
    // The map is in the order of use, so the one that goes is the one that has rested longest.
    families.delete(key);
    families.set(key, family);
    if (families.size > MAX_FAMILIES) families.delete(families.keys().next().value!);
    return family;
  }

  #countNew(hashes: number[]): number {
    return hashes.filter((hash) => this.#isNew(hash)).length;
  }

  #isNew(hash: number): boolean {
    const [young, old] = this.#seen;
    if (young.has(hash)) return false;
    if (young.add(hash).size === MAX_SEEN) this.#seen = [new Set(), young];
    return !old.has(hash);
  }

  #note(name: string, host: HostRecord): Promise<void> {
    host.unnoted = 0;
    return this.#store.saveTrapNote(
      name,
      JSON.stringify({ ...host, families: [...host.families], repeated: [...host.repeated] }),
    );
  }
}
