// The facts by name, as the options, the records and the stores know them. `lib/extract/facts/` reads them from pages.
import type { ResponseHeaders } from '../http/messages.js';
import type { Chunk } from './chunks.js';
import type { Content } from './content.js';
import { NO_PROSE } from './prose.js';
import type { ReferenceList } from './reference-list.js';

/** What a search engine reads of a page. */
export interface PageFacts {
  /** It has no `noindex`, does not refresh to another page, and names no other canonical URL. */
  indexable: boolean;
  /** The first in the `Link` header or in a tag, as an absolute URL. */
  canonical: string;
  /** The directives of `X-Robots-Tag` and of the robots meta tags. */
  robots: string;
  description: string;
  /** The first that has text. */
  h1: string;
  lang: string;
  /** Of the text in `main`, or else outside menus, headers and footers. */
  words: number;
  /** Of the decompressed body. */
  bytes: number;
}

const NO_PAGE: PageFacts = {
  indexable: false,
  canonical: '',
  robots: '',
  description: '',
  h1: '',
  lang: '',
  words: 0,
  bytes: 0,
};

export const FACT_COLUMNS = Object.keys(NO_PAGE) as (keyof PageFacts)[];

/** What `keep` can put on a `Page`. Each has here its value for a URL that is no page. */
const KEPT = {
  text: '',
  html: '',
  markdown: '',
  chunks: [] as Chunk[],
  facts: NO_PAGE,
  headers: {} as ResponseHeaders,
};
/** These stay between the parser and the store. */
const AUDITED = { references: null as ReferenceList | null, ids: null as string | null, fingerprint: '', h1Count: 0 };
const COMPARED = { contentDigest: '' };
/** These go on a `Page` when another option calls for them, the first two for `linkGraph` alone. */
const IMPLIED = {
  linkPlaces: '',
  digest: '',
  extracted: {} as Record<string, string[]>,
  items: [] as Record<string, string>[],
};
/** Only the outputs read these. */
const SPOOLED = { content: { blocks: [] } as Content, prose: NO_PROSE };

export const EMPTY_FACTS = { ...KEPT, ...AUDITED, ...COMPARED, ...IMPLIED, ...SPOOLED };

export type FactName = keyof typeof EMPTY_FACTS;
export type FactValues = typeof KEPT;
export type SpooledValues = typeof SPOOLED;
export type StoredFacts = Partial<typeof EMPTY_FACTS>;
export type Keep = 'anchors' | keyof FactValues;

export const KEPT_FACTS = Object.keys(KEPT) as (keyof FactValues)[];
export const AUDIT_FACTS = ['facts', ...Object.keys(AUDITED)] as FactName[];
/** These are as large as the page. A state keeps the page instead, and reads it again. */
const LARGE: FactName[] = ['text', 'html', 'markdown', 'chunks', 'content', 'prose'];

interface Implying {
  links?: string;
  mergeDuplicates?: boolean;
  extract?: string | readonly string[];
  item?: string;
}

/** What the options other than `keep` put on each page. */
export function impliedFacts({ links, mergeDuplicates, extract, item }: Implying): FactName[] {
  return [
    ...(extract?.length ? (['extracted'] as const) : []),
    ...(item === undefined ? [] : (['items'] as const)),
    ...(links === 'content' ? (['linkPlaces'] as const) : []),
    ...(mergeDuplicates ? (['facts', 'digest'] as const) : []),
  ];
}

export function factsAmong(names: readonly string[]): FactName[] {
  return (Object.keys(EMPTY_FACTS) as FactName[]).filter((name) => names.includes(name));
}

export function storedAmong(names: readonly string[]): FactName[] {
  return factsAmong(names).filter((name) => !LARGE.includes(name));
}

/** Those that a state can give only by reading its kept pages again. */
export function rereadAmong(names: readonly string[]): FactName[] {
  return factsAmong(names).filter((name) => LARGE.includes(name));
}

/** A `keep` for pages that nobody reads as they come: a state keeps the page in place of the rest. */
export function withoutReread(keep: readonly Keep[]): Keep[] {
  return keep.filter((name) => name === 'anchors' || !LARGE.includes(name));
}

/** Those of the named facts that a `Page` may have. */
export function keptOf(stored: StoredFacts, names: readonly FactName[]): Partial<FactValues> {
  return Object.fromEntries(
    names.filter((name) => name in KEPT || name in IMPLIED).map((name) => [name, stored[name]]),
  );
}
