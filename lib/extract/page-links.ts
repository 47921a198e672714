import { linkHints } from '../collections/link-hints.js';
import { label } from '../facts/label.js';
import { isUnendorsed } from '../facts/nofollow.js';
import type { Link } from '../records.js';
import type { Resolve } from '../url/resolve-link.js';
import { LinkMemo } from './fast-path/link-memo.js';
import type { Scanner } from './fast-path/scanner.js';
import { type Anchor, LinkCollector } from './parse/links.js';
import { NO_URL, UrlDictionary } from './url-dictionary.js';

/** Lists of numbers and strings cross between threads much faster than a list of objects. */
export interface PageLinks {
  /** The targets, each once, by their numbers in the thread's dictionary. */
  urlIds: number[];
  anchors?: { texts: string[]; rels: string[] };
}

const MAX_LINKS = 50_000;
/** With a long base, a small page could otherwise make gigabytes of URLs. */
const MAX_CHARACTERS = 2 ** 24;
/** V8 hashes a string of 16,384 characters or more by its length alone, and a map of those takes quadratic time. */
const MAX_URL_LENGTH = 16_000;

type Identify = (href: string) => number;

/** Turns what a collector gathered into the links of its page. */
export class LinkLister {
  readonly dictionary = new UrlDictionary();
  readonly #memo: LinkMemo | null;
  /** Of the page's links so far. */
  #urlIds: number[] = [];
  #characters = 0;

  constructor(scanner: Scanner | null) {
    this.#memo = scanner && new LinkMemo(scanner);
  }

  /** Null for a page with too many. `base` is null unless it is in the form that `resolveLink` gives. */
  linksOf({ anchors, hrefs }: LinkCollector, resolve: Resolve, base: string | null): PageLinks | null {
    const identify: Identify = (href) => {
      const url = resolve(href);
      return url === null || url.length > MAX_URL_LENGTH ? NO_URL : this.dictionary.idOf(url);
    };
    this.#urlIds = [];
    this.#characters = 0;
    this.dictionary.beginPage();
    return anchors ? this.#anchored(anchors, identify) : this.#bare(hrefs, identify, base);
  }

  forget(): void {
    this.#memo?.forget();
  }

  /** False once there are too many. */
  #add(id: number): boolean {
    if (!this.dictionary.isNewOnPage(id)) return true;
    this.#characters += this.dictionary.lengthOf(id);
    return this.#urlIds.push(id) <= MAX_LINKS && this.#characters <= MAX_CHARACTERS;
  }

  #bare(hrefs: LinkCollector['hrefs'], identify: Identify, base: string | null): PageLinks | null {
    let scanned = 0;
    let hasRoom = true;
    for (const href of hrefs) {
      if (typeof href === 'string') {
        hasRoom = this.#add(identify(href));
      } else {
        if (scanned === 0) this.#memo!.lookUp(base, this.dictionary.edition);
        while (hasRoom && scanned < href) hasRoom = this.#add(this.#memo!.idOf(scanned++, identify));
      }
      if (hasRoom) continue;
      this.forget();
      return null;
    }
    return { urlIds: this.#urlIds };
  }

  #anchored(anchors: Anchor[], identify: Identify): PageLinks | null {
    const idByHref = new Map<string, number>();
    const labels = new Map<number, Required<Omit<Link, 'url'>>>();
    for (const anchor of anchors) {
      let id = idByHref.get(anchor.href);
      if (id === undefined) idByHref.set(anchor.href, (id = identify(anchor.href)));
      if (!this.#add(id)) return null;
      if (id === NO_URL) continue;
      // Of several anchors with one target, the first that has text speaks for the link. One that endorses it is enough.
      const earlier = labels.get(id);
      const text = earlier?.text || label(anchor.text) || label(anchor.alt);
      const [wasEndorsed, isEndorsed] = [earlier && !isUnendorsed(earlier.rel), !isUnendorsed(anchor.rel)];
      const speaks = !earlier || (wasEndorsed === isEndorsed ? text !== earlier.text : isEndorsed);
      labels.set(id, { text, rel: speaks ? label(anchor.rel) : earlier.rel });
    }
    const chosen = [...labels.values()];
    return { urlIds: this.#urlIds, anchors: { texts: chosen.map((it) => it.text), rels: chosen.map((it) => it.rel) } };
  }
}

/** A loop, since `map` makes one kind of array before it is optimised and another after, and later stages pay for that. */
export function linksFrom({ urlIds, anchors }: PageLinks, urls: readonly string[]): Link[] {
  const links = Array<Link>(urlIds.length);
  for (let at = 0; at < urlIds.length; at++) {
    const url = urls[urlIds[at]!]!;
    links[at] = anchors ? { url, text: anchors.texts[at]!, rel: anchors.rels[at]! } : { url };
  }
  linkHints.set(links, urlIds);
  return links;
}
