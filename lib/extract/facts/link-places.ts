// Where each link of a page stands: in the template by the page's own markup, or else in a place that the site may repeat.
import { hashesOf, type Place, packedPlaces } from '../../core/facts/link-places.js';
import { hashOf } from '../../core/hashes.js';
import { withoutAnchor } from '../../core/url/names.js';
import { BLOCKS } from '../parse/page-reader.js';
import type { Fact, Tag } from './fact.js';

const words = (text: string): Set<string> => new Set(text.split(/\s+/));
const TEMPLATE_ROLES = words('banner complementary contentinfo doc-pagelist menu menubar navigation search');
const IMPLIED_ROLES = new Map(
  Object.entries({ main: 'main', nav: 'navigation', aside: 'complementary', search: 'search' }),
);
/** Within these, a header or a footer is theirs and not the site's. */
const SECTIONS = words('article section');
const LISTS = words('ul ol menu dl');
/** Elements that hold nothing, or whose end tags are often left out, are not kept open. */
const UNTRACKED = words(`area base body br col embed frame head hr html img input link meta option param path source
  tbody thead tfoot track use wbr`);
/** The start of one of these ends the one before. */
const SIBLINGS = words('dd dt li p td th tr');
const FEWEST_IN_A_LIST = 3;
/** A post's byline names its author, its date and its tags. It is known by a link's `rel`, or by its name or its URL in a short line. */
const BYLINE_REL = /(?:^|\s)(?:author|tag|category)(?:\s|$)/i;
const BYLINE_NAME =
  /byline|(?:entry|post|article|comment)[-_](?:meta|author|date|terms|tags|categor|footer)|posted-(?:on|by)|(?:cat|tags?)-links|(?:^|\s)(?:author|tags|categories|meta)(?:\s|$)/i;
const ARCHIVE = /(?:^|\/)(?:authors?|tags?|category|categories)\/[^/]|[?&](?:author|cat|tag)=/;
const BYLINE_WORDS_LENGTH = 60;
const MAX_DEPTH = 256;
const MAX_TEXT_LENGTH = 4096;

interface List {
  /** Less its white space, and the lists inside it. */
  text: string;
  links: number;
}

interface Element {
  name: string;
  isInMain: boolean;
  isInTemplate: boolean;
  isInSection: boolean;
  list: List | null;
  /** The block that it stands in, and the nearest element that is named as a byline. */
  block: Line;
  byline: Line | null;
}

/** Counts the characters of an element that stand outside links. */
interface Line {
  length: number;
}

interface Found {
  text: string;
  href: string;
  parent: Element;
  path: string;
  rel: string;
}

const PAGE: Element = {
  name: '',
  isInMain: false,
  isInTemplate: false,
  isInSection: false,
  list: null,
  block: { length: Infinity },
  byline: null,
};

function elementOf(tag: Tag, parent: Element): Element {
  const { name } = tag;
  const isSitesOwn = (name === 'header' || name === 'footer') && !parent.isInMain && !parent.isInSection;
  const implied = isSitesOwn ? 'banner' : IMPLIED_ROLES.get(name);
  const role = tag.attribute('role')?.trim().toLowerCase().split(/\s+/)[0] || implied || '';
  return {
    name,
    isInMain: parent.isInMain || role === 'main',
    // A menu that was never closed does not take the content with it.
    isInTemplate: role !== 'main' && (parent.isInTemplate || TEMPLATE_ROLES.has(role)),
    isInSection: parent.isInSection || SECTIONS.has(name),
    list: LISTS.has(name) ? { text: '', links: 0 } : parent.list,
    block: BLOCKS.has(name) ? { length: 0 } : parent.block,
    byline: !SECTIONS.has(name) && BYLINE_NAME.test(tag.attribute('class') ?? '') ? { length: 0 } : parent.byline,
  };
}

function isInByline({ href, rel, parent: { block, byline } }: Found): boolean {
  const isShort = (line: Line | null): boolean => line !== null && line.length < BYLINE_WORDS_LENGTH;
  return isShort(byline) || (isShort(block) && (BYLINE_REL.test(rel) || ARCHIVE.test(href)));
}

function placeOf({ text, parent, path }: Found, url: string): Place {
  const { list } = parent;
  const listed = list && list.links >= FEWEST_IN_A_LIST ? list.text : '';
  return { link: hashOf(`${path} ${text || url}`), list: listed === '' ? 0 : hashOf(`list ${listed}`) };
}

/** Opaque. `placesOf` reads it. */
export const linkPlaces: Fact<string> = {
  tags: {},
  collector() {
    const open = [PAGE];
    const found: Found[] = [];
    let anchor: Found | null = null;
    let hasMain = false;

    function add(href: string | undefined, parent: Element, rel = ''): Found | null {
      if (href === undefined) return null;
      const link = { href: withoutAnchor(href), text: '', parent, rel, path: `${open.at(-2)?.name} ${parent.name}` };
      found.push(link);
      if (parent.list) parent.list.links++;
      return link;
    }

    return {
      isListening: true,
      startTag(tag) {
        const { name } = tag;
        if (SIBLINGS.has(name) && open.at(-1)!.name === name) open.pop();
        const parent = open.at(-1)!;
        if (name === 'a') anchor = add(tag.attribute('href'), parent, tag.attribute('rel'));
        else if (name === 'area') add(tag.attribute('href'), parent);
        else if (name === 'link' && /next|prev/i.test(tag.attribute('rel') ?? ''))
          add(tag.attribute('href'), { ...PAGE, isInTemplate: true });
        if (name === 'a' || UNTRACKED.has(name) || open.length > MAX_DEPTH) return;
        open.push(elementOf(tag, parent));
        hasMain ||= open.at(-1)!.isInMain;
      },
      endTag(name) {
        if (name === 'a') anchor = null;
        const at = open.findLastIndex((element) => element.name === name);
        if (at > 0) open.length = at;
      },
      text(text) {
        for (const line of anchor ? [] : [open.at(-1)!.block, open.at(-1)!.byline])
          if (line && line.length < BYLINE_WORDS_LENGTH) line.length += text.replace(/\s+/g, '').length;
        // The pieces may be cut anywhere, and the limit must not depend on that.
        for (const it of [anchor, open.at(-1)!.list])
          if (it && it.text.length < MAX_TEXT_LENGTH)
            it.text = (it.text + text.replace(/\s+/g, '')).slice(0, MAX_TEXT_LENGTH);
      },
      value(page) {
        const urls = new Map<string, [url: string, ...hashes: number[]] | null>();
        const records = new Map<string, number[]>();
        for (const link of found) {
          if (!urls.has(link.href)) {
            const url = page.resolve(link.href);
            urls.set(link.href, url === null ? null : [url, ...hashesOf(url)]);
          }
          const [url, ...hashes] = urls.get(link.href) ?? [];
          if (url === undefined) continue;
          const isInTemplate = link.parent.isInTemplate || (hasMain && !link.parent.isInMain) || isInByline(link);
          const place = isInTemplate ? { link: 0, list: 0 } : placeOf(link, url);
          const record = [...hashes, place.link, place.list];
          records.set(record.join(), record);
        }
        return packedPlaces([...records.values()]);
      },
    };
  },
};
