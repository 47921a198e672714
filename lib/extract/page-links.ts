import { anchoredLinks, packAnchors } from '../core/anchors.js';
import { linkHints } from '../core/collections/link-hints.js';
import { isUnendorsed } from '../core/facts/directives.js';
import { label } from '../core/facts/label.js';
import type { Link, LinkMark, LinkMarks } from '../core/records.js';
import type { Resolve } from '../core/url/resolve-link.js';
import { LinkMemo } from './fast-path/link-memo.js';
import type { Scanner } from './fast-path/scanner.js';
import type { Anchor, LinkCollector, MarkedHref } from './parse/links.js';
import { NO_URL, UrlDictionary } from './url-dictionary.js';

/** Lists of numbers and strings cross between threads much faster than a list of objects. */
export interface PageLinks {
  /** The targets, each once, by their numbers in the thread's dictionary. */
  urlIds: number[];
  /** Packed. */
  anchors?: string;
  marks?: LinkMarks;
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
  readonly #scanner: Scanner | null;
  readonly #memo: LinkMemo | null;
  /** Of the page's links so far. */
  #urlIds: number[] = [];
  #characters = 0;
  /** On a page with marks: by id, the mark that holds for all its links so far, or null. */
  #marks: Map<number, LinkMark | null> | null = null;

  constructor(scanner: Scanner | null) {
    this.#scanner = scanner;
    this.#memo = scanner && new LinkMemo(scanner);
  }

  /** Null for a page with too many. `base` is null unless it is in the form that `resolveLink` gives. */
  linksOf({ anchors, hrefs, hasMarks }: LinkCollector, resolve: Resolve, base: string | null): PageLinks | null {
    const identify: Identify = (href) => {
      const url = resolve(href);
      return url === null || url.length > MAX_URL_LENGTH ? NO_URL : this.dictionary.idOf(url);
    };
    this.#urlIds = [];
    this.#characters = 0;
    this.dictionary.beginPage();
    this.#marks = hasMarks ? new Map() : null;
    const links = anchors ? this.#anchored(anchors, identify, base) : this.#bare(hrefs, identify, base);
    if (links && hasMarks)
      links.marks = links.urlIds.flatMap((id, place): LinkMarks => {
        const mark = this.#marks!.get(id);
        return mark ? [[place, mark]] : [];
      });
    return links;
  }

  forget(): void {
    this.#memo?.forget();
  }

  /** False once there are too many. */
  readonly #add = (id: number): boolean => {
    if (!this.dictionary.isNewOnPage(id)) return true;
    this.#characters += this.dictionary.lengthOf(id);
    return this.#urlIds.push(id) <= MAX_LINKS && this.#characters <= MAX_CHARACTERS;
  };

  /** One ordinary link clears its target. `nofollow` is the weaker mark, since it may yet prove ordinary. */
  #noteMark(id: number, mark: LinkMark | undefined): void {
    const known = this.#marks!.get(id);
    this.#marks!.set(id, known === null || !mark ? null : known === 'nofollow' ? known : mark);
  }

  #bare(hrefs: LinkCollector['hrefs'], identify: Identify, base: string | null): PageLinks | null {
    const addMarked = (id: number, mark?: LinkMark): boolean => {
      this.#noteMark(id, mark);
      return this.#add(id);
    };
    const add = this.#marks ? (id: number) => addMarked(id) : this.#add;
    const addWritten = (link: string | MarkedHref): boolean =>
      typeof link === 'string' ? add(identify(link)) : addMarked(identify(link.href), link.mark);
    return this.#each(hrefs, addWritten, add, identify, base) ? { urlIds: this.#urlIds } : null;
  }

  /** Visits the links in order. A number stands for the scanned links below that index that are still unvisited. Stops and returns false when a visitor does. */
  #each<Written extends string | MarkedHref | Anchor>(
    found: Iterable<Written | number>,
    visitWritten: (link: Written) => boolean,
    visitScanned: (id: number, index: number) => boolean,
    identify: Identify,
    base: string | null,
  ): boolean {
    let scanned = 0;
    let hasRoom = true;
    for (const link of found) {
      if (typeof link !== 'number') {
        hasRoom = visitWritten(link);
      } else {
        if (scanned === 0) this.#memo!.lookUp(base, this.dictionary.generation);
        for (; hasRoom && scanned < link; scanned++)
          hasRoom = visitScanned(this.#memo!.idOf(scanned, identify), scanned);
      }
      if (hasRoom) continue;
      this.forget();
      return false;
    }
    return true;
  }

  #anchored(anchors: (Anchor | number)[], identify: Identify, base: string | null): PageLinks | null {
    const [texts, rels]: [string[], string[]] = [[], []];
    const places = new Map<number, number>();
    // Of several anchors with one target, the first that has text speaks for the link. One that endorses it is enough.
    const note = (id: number, anchor: Anchor | number): boolean => {
      if (id === NO_URL) return true;
      const place = places.get(id);
      const isScanned = typeof anchor === 'number';
      const rel = isScanned ? '' : anchor.rel;
      if (this.#marks) this.#noteMark(id, isScanned ? undefined : anchor.mark);
      // A scanned anchor is read only if it has a say.
      const text =
        (place !== undefined && texts[place]) ||
        (isScanned ? label(this.#scanner!.anchorText(anchor)) : label(anchor.text) || label(anchor.alt));
      if (place === undefined) {
        places.set(id, texts.push(text) - 1);
        rels.push(label(rel));
        return this.#add(id);
      }
      const [wasEndorsed, isEndorsed] = [
        rels[place] === '' || !isUnendorsed(rels[place]!),
        rel === '' || !isUnendorsed(rel),
      ];
      if (wasEndorsed === isEndorsed ? text !== texts[place] : isEndorsed) rels[place] = label(rel);
      texts[place] = text;
      return true;
    };
    const idByHref = new Map<string, number>();
    const noteWritten = (anchor: Anchor): boolean => {
      if (!idByHref.has(anchor.href)) idByHref.set(anchor.href, identify(anchor.href));
      return note(idByHref.get(anchor.href)!, anchor);
    };
    return this.#each(anchors, noteWritten, note, identify, base)
      ? { urlIds: this.#urlIds, anchors: packAnchors(texts.map((text, at) => ({ text, rel: rels[at] }))) }
      : null;
  }
}

/** A loop, since `map` makes one kind of array before it is optimised and another after, and later stages pay for that. */
function bareLinks(urlIds: number[], urls: readonly string[]): Link[] {
  const links = Array<Link>(urlIds.length);
  for (let at = 0; at < urlIds.length; at++) links[at] = { url: urls[urlIds[at]!]! };
  return links;
}

export function linksFrom({ urlIds, anchors }: PageLinks, urls: readonly string[], withAnchors = true): Link[] {
  const links = anchors && withAnchors ? anchoredLinks(anchors, (at) => urls[urlIds[at]!]!) : bareLinks(urlIds, urls);
  linkHints.set(links, urlIds);
  return links;
}
