import { isUnendorsed } from '../../core/facts/directives.js';
import { refreshTarget } from '../../core/http/header-links.js';
import type { LinkMark } from '../../core/records.js';
import { withoutAnchor, withoutFragment } from '../../core/url/names.js';
import type { Fact, Tag } from '../facts/fact.js';

const NOFOLLOW = /(?:^|[\s,])nofollow(?:[\s,]|$)/i;
const PAGINATION = /(?:^|\s)(?:next|prev|previous)(?:\s|$)/i;

/** Declared as a fact's tags are. `a` is not among them: the fast path never passes over one unseen. */
export const LINK_TAGS: Fact<unknown>['tags'] = {
  area: true,
  base: true,
  frame: true,
  iframe: true,
  link: { rel: ['next', 'prev'] },
  meta: { 'http-equiv': ['refresh'] },
};

export interface Anchor {
  href: string;
  text: string;
  /** Stands in for missing text: the `alt` of an image in the link, or of an `area`. */
  alt: string;
  rel: string;
  mark?: LinkMark;
}

/** A link that may act, in a page whose anchors are not wanted. */
export interface MarkedHref {
  href: string;
  mark: LinkMark;
}

/** The scanner leaves a tag with one of these attributes to this reader: see `mayAct` there. */
function saysItActs(tag: Tag): boolean {
  const method = tag.attribute('data-method') ?? tag.attribute('data-turbo-method') ?? 'get';
  const question = tag.attribute('data-confirm') ?? tag.attribute('data-turbo-confirm');
  // Other scripts use `data-method` for names of their own, as in the index of an API.
  return /^\s*(?:post|put|patch|delete)\s*$/i.test(method) || question !== undefined;
}

/** Gathers the links of one page as they are written. */
export class LinkCollector {
  /** Unless anchors are wanted: each href, less its fragment. A number stands for those that the scanner had noted by then. */
  readonly hrefs = new Set<string | number | MarkedHref>();
  /** Every occurrence of a link, when anchors are wanted. A number means the same. */
  readonly anchors: (Anchor | number)[] | null;
  base: string | undefined;
  hasMarks = false;
  /** Its first link is a refresh without delay. */
  refreshesAtOnce = false;
  /** The anchor that text goes to. */
  open: Anchor | null = null;
  readonly #obeysNofollow: boolean;
  readonly #hasRoutes: boolean;
  #scanned = 0;

  constructor(wanted: { anchors: boolean; obeyNofollow: boolean }, hasRoutes = false) {
    this.#hasRoutes = hasRoutes;
    this.anchors = wanted.anchors ? [] : null;
    this.#obeysNofollow = wanted.obeyNofollow;
  }

  /** What is enough to know of a plain `a`. One with a `rel` is not plain when its anchor is noted. */
  get plainNotes(): 'nothing' | 'hrefs' | 'anchors' {
    return this.#hasRoutes ? 'nothing' : this.anchors || this.#obeysNofollow ? 'anchors' : 'hrefs';
  }

  /** `count` is how many links the scanner has noted on this page so far. */
  addScanned(count: number): void {
    if (count === this.#scanned) return;
    this.#scanned = count;
    if (this.anchors) this.anchors.push(count);
    else this.hrefs.add(count);
  }

  startTag(tag: Tag): void {
    const { name } = tag;
    if (name === 'a') this.open = this.add(tag.attribute('href'), tag.attribute('rel'), '', saysItActs(tag));
    else if (name === 'area') this.add(tag.attribute('href'), tag.attribute('rel'), tag.attribute('alt'));
    else if (name === 'frame' || name === 'iframe') this.add(tag.attribute('src') || undefined);
    else if (name === 'img' && this.open) this.open.alt ||= tag.attribute('alt') ?? '';
    else if (name === 'base' && !tag.isInNoscript) this.base ??= tag.attribute('href');
    else if (name === 'link' && PAGINATION.test(tag.attribute('rel') ?? ''))
      this.add(tag.attribute('href') || undefined, tag.attribute('rel'));
    else if (name === 'meta' && !tag.isInNoscript && tag.attribute('http-equiv')?.toLowerCase() === 'refresh')
      this.addRefresh(tag.attribute('content') ?? '');
  }

  addRefresh(content: string, resolve: (href: string) => string | null = String): void {
    const href = refreshTarget(content);
    if (href === null) return;
    if ((this.anchors?.length ?? this.hrefs.size) === 0) this.refreshesAtOnce = Number.parseFloat(content) < 1;
    this.add(resolve(href) ?? undefined);
  }

  /** Notes a link, and returns its anchor when anchors are wanted. */
  add(written: string | undefined, rel = '', alt = '', acts = false): Anchor | null {
    if (written === undefined || (this.#obeysNofollow && isUnendorsed(rel))) return null;
    const href = this.#hasRoutes ? withoutAnchor(written) : withoutFragment(written);
    const mark = acts ? 'acts' : rel !== '' && href.includes('?') && NOFOLLOW.test(rel) ? 'nofollow' : undefined;
    const anchor: Anchor | null = this.anchors && { href, text: '', alt, rel, mark };
    this.hasMarks ||= mark !== undefined;
    if (anchor) this.anchors!.push(anchor);
    else this.hrefs.add(mark ? { href, mark } : href);
    return anchor;
  }
}
