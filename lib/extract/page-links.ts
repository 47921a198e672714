import type { Link } from '../records.js';
import { detached } from '../stream/detached.js';
import type { Resolve } from '../url/resolve-link.js';
import { type Collector, label } from './collector.js';
import { LinkMemo } from './link-memo.js';
import type { Scanner } from './scanner.js';
import { NO_URL, UrlDictionary } from './url-dictionary.js';

/** Lists of numbers and strings cross between threads much faster than a list of objects. */
export interface PageLinks {
  /** The targets, each once, by their numbers in the thread's dictionary. */
  urlIds: number[];
  anchors?: { texts: string[]; rels: string[] };
}

/** Turns what a collector gathered into the links of its page. */
export class LinkLister {
  readonly dictionary = new UrlDictionary();
  readonly #memo: LinkMemo | null;

  constructor(scanner: Scanner | null) {
    this.#memo = scanner && new LinkMemo(scanner);
  }

  /** `base` is null unless it is in the form that `resolveLink` gives. */
  linksOf(collector: Collector, resolve: Resolve, base: string | null): PageLinks {
    const identify = (href: string): number => {
      const url = resolve(href);
      return url === null ? NO_URL : this.dictionary.idOf(url === href ? detached(url) : url);
    };
    if (collector.wanted.anchors) return anchoredLinks(collector, identify);

    const { dictionary } = this;
    const urlIds: number[] = [];
    let scanned = 0;
    dictionary.beginPage();
    for (const href of collector.hrefs) {
      if (typeof href === 'string') {
        const id = identify(href);
        if (dictionary.isNewOnPage(id)) urlIds.push(id);
        continue;
      }
      if (scanned === 0) this.#memo!.lookUp(base, dictionary.edition);
      while (scanned < href) {
        const id = this.#memo!.idOf(scanned++, identify);
        if (dictionary.isNewOnPage(id)) urlIds.push(id);
      }
    }
    return { urlIds };
  }
}

function anchoredLinks({ anchors }: Collector, identify: (href: string) => number): PageLinks {
  const idByHref = new Map<string, number>();
  const links = new Map<number, Required<Omit<Link, 'url'>>>();
  for (const anchor of anchors) {
    let id = idByHref.get(anchor.href);
    if (id === undefined) idByHref.set(anchor.href, (id = identify(anchor.href)));
    // Of several anchors with one target, the first that has text speaks for the link.
    if (id === NO_URL || links.get(id)?.text) continue;
    const text = label(anchor.text) || label(anchor.alt);
    if (text !== '' || !links.has(id)) links.set(id, { text, rel: label(anchor.rel) });
  }
  const chosen = [...links.values()];
  return {
    urlIds: [...links.keys()],
    anchors: { texts: chosen.map((it) => it.text), rels: chosen.map((it) => it.rel) },
  };
}
