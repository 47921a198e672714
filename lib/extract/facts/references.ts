import { cssUrls } from '../../core/facts/css-urls.js';
import { label } from '../../core/facts/label.js';
import {
  NO_ALT,
  packReference,
  type ReferenceList,
  type Role,
  IN_BODY,
  MAY_BE_PAGE,
} from '../../core/facts/reference-list.js';
import { headerLinks, refreshTarget } from '../../core/http/header-links.js';
import { resolveHeaderLink } from '../../core/url/resolve-link.js';
import { ANY_TAG, type Fact, type Tag } from './fact.js';

/** A URL, which may hold commas, and then its descriptors up to the next comma. */
const CANDIDATE = /([^\t\n\f\r ,][^\t\n\f\r ]*)(?:(?<=,)|[^,]*)/g;

/** The URLs of a `srcset`, as the HTML standard splits it. */
export function srcsetUrls(srcset: string): string[] {
  return Array.from(srcset.matchAll(CANDIDATE), ([, url]) => url!.replace(/(?<!,),+$/, ''));
}

const MEDIA = { src: 'asset' } as const;
const QUOTATION = { cite: 'related' } as const;

/** The attributes that hold a URL, by tag. `link` and `meta` depend on their other attributes. */
const URL_ATTRIBUTES: Record<string, Record<string, Role>> = {
  a: { href: 'link' },
  area: { href: 'link' },
  frame: { src: 'frame' },
  iframe: { src: 'frame' },
  img: { src: 'asset', srcset: 'asset' },
  source: { src: 'asset', srcset: 'asset' },
  video: { src: 'asset', poster: 'asset' },
  audio: MEDIA,
  track: MEDIA,
  embed: MEDIA,
  script: MEDIA,
  input: MEDIA,
  object: { data: 'asset' },
  image: { href: 'asset' },
  use: { href: 'asset' },
  blockquote: QUOTATION,
  q: QUOTATION,
  ins: QUOTATION,
  del: QUOTATION,
};
const ENTRIES = new Map(Object.entries(URL_ATTRIBUTES).map(([name, roles]) => [name, Object.entries(roles)]));

/** The first that matches counts. A `rel` that is not here, such as `preconnect` or `pingback`, names nothing to fetch. */
const RELS: [RegExp, Role][] = [
  [/^canonical$/, 'canonical'],
  [/^stylesheet$/, 'style'],
  [/(?:^|-)icon(?:-|$)|^(?:manifest|preload|modulepreload|prefetch|apple-touch-startup-image)$/, 'asset'],
  [/^(?:next|prev|previous)$/, 'link'],
  [/^(?:alternate|amphtml|author|contents|copyright|first|help|index|last|license|search|sitemap|top|up)$/, 'related'],
];
const PREVIEW = /^og:image(?::url|:secure_url)?$/i;
/** Enough of a `data:` URL to find it by. */
const DATA_SHOWN = 40;
/** Enough of a link's words to find it by. */
const WORDS_SHOWN = 80;

function roleOfLink(rels: string[], hreflang: string | undefined, type = 'html'): Role | undefined {
  if (hreflang !== undefined && rels.includes('alternate') && type.includes('html')) return 'hreflang';
  // A CMS names its API on every page, for programs that ask for it. No visitor meets that link.
  if (rels.includes('alternate') && /^application\/json$|\+oembed$/i.test(type)) return undefined;
  return RELS.find(([pattern]) => rels.some((rel) => pattern.test(rel)))?.[1];
}

function shortLabel(words = ''): string {
  const text = label(words);
  return text.length > WORDS_SHOWN ? `${text.slice(0, WORDS_SHOWN).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

function lacksAlt(tag: Tag): boolean {
  const isDecoration =
    /^(?:none|presentation)$/i.test(tag.attribute('role') ?? '') || tag.attribute('aria-hidden') === 'true';
  return !isDecoration && ['alt', 'aria-label', 'aria-labelledby'].every((name) => tag.attribute(name) === undefined);
}

const TAGS: Fact<unknown>['tags'] = {
  ...Object.fromEntries(Object.keys(URL_ATTRIBUTES).map((name) => [name, true])),
  '/a': true,
  body: true,
  link: true,
  meta: { property: ['og:image'], name: ['og:image'], 'http-equiv': ['refresh'] },
  style: true,
  [ANY_TAG]: { style: ['url(', 'image-set('] },
};

/** Every place where the page names a URL. Null where that is not known. */
export const references: Fact<ReferenceList | null> = {
  tags: TAGS,
  unscannedTags: { ...TAGS, a: { 'aria-label': true } },
  headers: ['link', 'refresh'],
  readsLines: true,
  readsText: true,
  collector() {
    const found: [Role, line: number, href: string, note?: string][] = [];

    /** The link that text goes to. */
    let open: (typeof found)[number] | undefined;
    let isInBody = false;

    function add(role: Role, line: number, href: string | null | undefined, note?: string): void {
      // A browser loads nothing for an empty `src`.
      if (typeof href !== 'string' || (href === '' && role !== 'link')) return;
      found.push([role, line, href.startsWith('data:') ? href.slice(0, DATA_SHOWN) : href, note]);
    }

    function addCss(css: string, firstLine: number): void {
      for (const { href, line, isImport } of cssUrls(css, firstLine)) add(isImport ? 'style' : 'asset', line, href);
    }

    function addLink(tag: Tag): void {
      const hreflang = tag.attribute('hreflang');
      const role = roleOfLink((tag.attribute('rel') ?? '').toLowerCase().split(/\s+/), hreflang, tag.attribute('type'));
      const place = isInBody && (role === 'canonical' || role === 'hreflang') ? IN_BODY : '';
      const note = role === 'hreflang' ? hreflang : /prefetch/i.test(tag.attribute('rel') ?? '') ? MAY_BE_PAGE : '';
      if (role) add(role, tag.line, tag.attribute('href'), place + note);
      if (role) for (const href of srcsetUrls(tag.attribute('imagesrcset') ?? '')) add(role, tag.line, href);
    }

    function addMeta(tag: Tag): void {
      const content = tag.attribute('content') ?? '';
      if (PREVIEW.test(tag.attribute('property') ?? tag.attribute('name') ?? '')) add('preview', tag.line, content);
      if (tag.attribute('http-equiv')?.toLowerCase() === 'refresh')
        add(tag.isInNoscript ? 'related' : 'refresh', tag.line, refreshTarget(content));
    }

    return {
      startTag(tag) {
        const { name, line } = tag;
        const first = found.length;
        if (name === 'link') addLink(tag);
        if (name === 'meta') addMeta(tag);
        for (const [attribute, role] of ENTRIES.get(name) ?? []) {
          const value = tag.attribute(attribute);
          if (attribute === 'srcset') for (const href of srcsetUrls(value ?? '')) add(role, line, href);
          else if (role !== 'asset' || value?.[0] !== '#') add(role, line, value);
        }
        if (name === 'img' && found.length > first && lacksAlt(tag)) found[first]![3] = NO_ALT;
        if ((name === 'object' || name === 'embed') && found.length > first) found[first]![3] = MAY_BE_PAGE;
        if (name === 'a') open = found[first];
        // A label or an image says what the visible words may not.
        if (open && (name === 'a' || name === 'img'))
          open[3] = `${open[3] ?? ''} ${tag.attribute(name === 'a' ? 'aria-label' : 'alt') ?? ''} `;
        isInBody ||= name === 'body';
        const style = tag.attribute('style');
        if (style) addCss(style, line);
      },
      scannedLink: (href, line, text) => add('link', line, href, text),
      endTag: () => void (open = undefined),
      text(text, isInNoscript) {
        isInBody ||= !isInNoscript && /\S/.test(text);
        if (open) open[3] += text;
      },
      rawText(css, { name, line }) {
        if (name === 'style') addCss(css, line);
      },
      value(page) {
        const fromHeader = (href: string): string => resolveHeaderLink(href, page.url) ?? href;
        const refreshed = refreshTarget(page.header('refresh'));
        if (refreshed) add('refresh', 0, fromHeader(refreshed));
        for (const { href, rels, hreflang } of headerLinks(page.header('link'))) {
          const role = roleOfLink(rels, hreflang);
          if (role === 'canonical' || role === 'hreflang') add(role, 0, fromHeader(href), hreflang);
        }
        const urlOf = (href: string): string =>
          ((page.hasRoutes || (href.includes('?') && /[^\0-\x7f]/.test(href))) && page.resolve(href)) || '';
        const rows = found.map(([role, line, href, note]) =>
          packReference(role, page.isRendered ? 0 : line, href, role === 'link' ? shortLabel(note) : note, urlOf(href)),
        );
        return { base: page.base, packed: rows.join('') };
      },
    };
  },
};
