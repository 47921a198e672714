// The records that flow between the stages: Visit → Fetched → Page.
import type { Writable } from 'node:stream';
import type { FactOptions } from './facts/content.js';
import { type FactName, type FactValues, type Keep, type StoredFacts, EMPTY_FACTS } from './facts/names.js';
import type {
  Accept,
  Answer,
  Outcome,
  ResponseHeaders,
  Result,
  Subrequest,
  Transport,
  Validators,
} from './http/messages.js';
import type { FetchResponse } from './http/response.js';
import type { Watched } from './stream/watched.js';
import type { Trust } from './url/seed-trust.js';

export interface Link {
  url: string;
  /** The anchor's text, with `keep: ['anchors']`. */
  text?: string;
  /** The anchor's `rel` attribute, with `keep: ['anchors']`. */
  rel?: string;
}

/** A URL that is done. It is plain data: later stages may drop, batch or delay it. */
export interface Page extends Result, Partial<FactValues> {
  url: string;
  /** The fewest links from a seed that were known when the URL was done; null if only a sitemap led to it. */
  depth: number | null;
  title: string;
  /** Each target once, in document order. */
  links: Link[];
  /** It was read from the cache, and not fetched. */
  cached: boolean;
  /** The name of its file, for a page that was saved or cached. */
  hash?: string;
  /** It was read after its scripts had run. */
  rendered?: boolean;
  /** What failed, on a page that was read only in part. After a failed `conversion` its `markdown` is empty. */
  incomplete?: 'rendering' | 'conversion';
  /** With `extract`: by name, the text or attribute of each match. */
  extracted?: Record<string, string[]>;
  /** With `item` too: for each of its matches, the values that are found inside it. */
  items?: Record<string, string>[];
  /** The bytes of a file. */
  body?: Buffer;
}

/** The record of an answer whose media type is among those of `accept`. */
export type FileRecord<Record = Page> = Omit<Record, 'outcome' | 'body'> & { outcome: 'file'; body: Buffer };

/** What a stage emits. A test of `outcome` shows the compiler that a file has its `body`. */
export type Emitted<Record> = FileRecord<Record> | (Record & { outcome: Exclude<Outcome, 'file'> });

type KeptNames<Kept extends readonly Keep[]> = number extends Kept['length'] ? never : Kept[number];

/** A page of a crawl whose `keep` is written out, as in `PageWith<['text']>`. */
export type PageWith<Kept extends readonly Keep[]> = Omit<Page, 'links'> &
  Pick<FactValues, KeptNames<Kept> & keyof FactValues> & {
    links: ('anchors' extends KeptNames<Kept> ? Required<Link> : Link)[];
  };

export type Change = 'new' | 'changed' | 'gone';

/** What `recrawl` gives. For a page that is gone, the fields of `keep` are empty. */
export type ChangedPage<Kept extends readonly Keep[] = []> = PageWith<Kept> & { change: Change };

/** A URL that may be requested now. */
export interface Visit {
  url: string;
  depth: number | null;
  /** Only a visit for a `page` gives a `Page`. What a rendered page loads is a `check`. */
  purpose: 'page' | 'robots' | 'sitemap' | 'check';
  /** Set where the answer is known already. Such a visit is passed on, and not requested. */
  outcome?: Outcome;
  lease: Lease;
}

export interface Fetched extends Omit<Visit, 'outcome'>, Result {
  headers: ResponseHeaders;
  /** The decompressed body of a page or a file; null for every other outcome. */
  body: Buffer | null;
  cached?: boolean;
  hash?: string;
  rendered?: boolean;
  incomplete?: 'rendering';
}

/** What an extractor of your own found. Any further field comes out on the `Page`. */
export interface Extracted extends FetchResponse, Partial<Omit<Result, 'status'>> {
  title?: string;
  /** They may be relative to the page. */
  links?: readonly (string | Link)[];
}

/** The frontier's claim on a URL. The crawl cannot end until each has been settled or skipped, once. */
export interface Lease {
  /** For a record that a stage drops. */
  skip(reason?: string): Promise<void>;
  /**
   * Tells the frontier what the URL gave, as `extractLinks` does. Resolves to the pages that are now final: none if the
   * URL will be tried again or its redirects go on, and several where a chain of them ends.
   */
  settle<Found extends Extracted>(result: Found | Promise<Found>): Promise<Page[]>;
  /** @internal The rest is for our own stages. */
  readonly crawl: Crawl;
  /** @internal The frontier wants the page's `Sketch`. */
  readonly wantsSketch?: boolean;
  /** @internal Makes the request. Null means that the frontier kept the answer, and closed the lease. */
  fetch(transport: Transport, fetcher: Watched): Promise<Answer | null>;
  /** @internal The same for a record that has passed a user's stage, which may have fetched it. `types` is the asking stage's `accept`. */
  accept(record: Extracted, types?: Accept): Promise<Answer | null>;
  /** @internal `settle` for a page that needs no checking. Null leaves the URL waiting. */
  complete(page: Page | null, details?: Details): Promise<Page[]>;
}

/** What the frontier and its store need from the extractor, whatever the extractor's own options. */
export interface Needs {
  anchors: boolean;
  hashes: boolean;
  bodies: boolean;
  obeyNofollow: boolean;
  /** A route is part of a link. */
  routes: boolean;
  options: FactOptions;
  facts: FactName[];
}

/** How a stage that holds pages has the frontier request what they load. */
export interface Resources {
  request(url: string, subrequest: Subrequest): void;
  /** Such a stage cannot stop reading, since its own requests would then wait behind pages. It calls this instead. */
  pausePages(isPaused: boolean): void;
}

/** What the stages may ask of the crawl as a whole. */
export interface Crawl {
  trust: Trust;
  needs: Needs;
  /** Keeps the crawl from ending until the returned function is called. */
  ref(): () => void;
  /** The frontier's options, as a state has completed them. A stage takes from these what its own leave out. */
  options: object;
  /** Null where there is no frontier. */
  resources: Resources | null;
  /** No further request starts. */
  stopping: AbortSignal;
  /** The user wants it to end now. */
  isInterrupted(): boolean;
  /** So many URLs wait that no request depends on how soon a page's links are known. */
  hasBacklog?(): boolean;
  /** An extractor has got a record of this crawl. */
  noteExtractor(extractor: Writable): void;
  /** The reader has finished with a page, so a resume need not emit it again. */
  noteRead(page: Page): void;
}

/** `acts`: its markup says that following it does something. `nofollow`: it has that `rel`, and a query. */
export type LinkMark = 'acts' | 'nofollow';

/** The targets to which every link of a page has a mark, by their places among its links. */
export type LinkMarks = [place: number, mark: LinkMark][];

/** A page's text, less dates and the words of its own URL, as hashes. It shows whether the page has anything new. */
export interface Sketch {
  blocks: number[];
  /** The words and numbers of its URL that the text repeats. */
  echoes: string[];
  /** Its canonical URL says that it is one of many views of another page. */
  isView: boolean;
  /** It has several parameters, and asks robots neither to index it nor to follow its links, as a wiki's tools do. */
  isDisowned: boolean;
}

/** What is known of a URL beyond its `Page`. */
export interface Details extends Partial<Validators> {
  feeds?: string[];
  /** Those of its links, packed. The links themselves may then lack them. */
  anchors?: string;
  marks?: LinkMarks;
  sketch?: Sketch;
  /** The places of the links that are actions. For a redirect, 0 stands for its target. */
  actions?: ReadonlySet<number>;
  /** The page has no new content and leads to none, so its links may be part of a trap. */
  isBarren?: boolean;
  contentHash?: Uint8Array;
  body?: { contentType: string; gzip: Uint8Array };
  /** Those that the store keeps. */
  facts?: StoredFacts;
  /** Its main content, where the crawl had to convert it anyway. */
  content?: { recipe: string; json: string };
  /** As JSON, what else a resume needs to emit the page again. */
  unread?: string;
  latencyMs?: number;
  /** More than its `reason` says, such as the rule of robots.txt that kept the URL out. */
  detail?: string;
}

/** A page that has no title or links yet. */
export function barePage({ url, depth }: Pick<Visit, 'url' | 'depth'>, result: Result): Page {
  const { outcome, status, reason, redirectTo } = result;
  return { url, outcome, status, reason, depth, redirectTo, title: '', links: [], cached: false };
}

/** Gives a record that is no page the empty value of each fact, so that `keep` holds for all. */
export function withEmptyFacts<T extends StoredFacts>(page: T, names: readonly FactName[]): T {
  for (const name of names)
    if (page[name] === undefined) Object.assign(page, { [name]: structuredClone(EMPTY_FACTS[name]) });
  return page;
}
