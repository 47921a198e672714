import { decodedBody, formatOfPage, withEncodedQuery } from '../core/http/charset.js';
import type { Needs } from '../core/records.js';
import { isResolved, linkResolver, type Resolve, resolveHeaderLink } from '../core/url/resolve-link.js';
import { keepingRoutes } from '../core/url/route.js';
import { feeds, isNofollow, title } from './facts/basic.js';
import type { Fact, PageContext, Collector } from './facts/fact.js';
import { Scanner } from './fast-path/scanner.js';
import { skim } from './fast-path/skim.js';
import { RAW_TEXT_ELEMENTS } from './fast-path/skim-patterns.js';
import { type TagTables, tagTables } from './fast-path/tag-tables.js';
import { LinkLister, type PageLinks } from './page-links.js';
import { LinkCollector } from './parse/links.js';
import { PageReader } from './parse/page-reader.js';
import { parseWithSax, resetSax } from './parse/sax.js';
import { Subscriptions } from './parse/subscriptions.js';
import { type Tree, tree } from './parse/tree-builder.js';

export interface PageSource {
  url: string;
  contentType: string;
  /** `Refresh`, and those that the facts declare. */
  headers?: Record<string, string>;
  isFile?: boolean;
  isRendered?: boolean;
  body: Buffer;
}

export interface PageContent extends PageLinks {
  title: string;
  feeds: string[];
  /** In the order in which they were asked for. */
  facts: unknown[];
  hasTooManyLinks?: boolean;
  refreshesAtOnce?: boolean;
}

const SELF_CLOSED_RAW_TEXT = new RegExp(`<(${RAW_TEXT_ELEMENTS.join('|')})((?:[\\t\\n\\r ][^<>]*)?)/>`, 'g');

const ALWAYS = [title, feeds, isNofollow];

function withoutBom(body: Buffer): Buffer {
  return body[0] === 0xef && body[1] === 0xbb && body[2] === 0xbf ? body.subarray(3) : body;
}

function markupOf(body: Buffer, encoding: string, isXml: boolean): string {
  const text = decodedBody(body, encoding);
  // In XML `<script/>` is complete. Read as HTML, it would swallow the page.
  return isXml ? text.replace(SELF_CLOSED_RAW_TEXT, '<$1$2></$1>') : text;
}

/** Reads pages one after another, and remembers their links. A thread has one. */
export class PageParser {
  readonly #scanner = Scanner.create();
  readonly #lister = new LinkLister(this.#scanner);
  readonly dictionary = this.#lister.dictionary;
  /** For each list of facts that pages have been read for. There are only a few. */
  readonly #plans: { subscriptions: Subscriptions; tables: TagTables }[] = [];

  /** `path: 'sax'` leaves out the fast path, to check it. */
  read(
    source: PageSource,
    wanted: Pick<Needs, 'anchors' | 'obeyNofollow'> & Partial<Needs>,
    asked: readonly Fact<unknown>[],
    path: 'skim' | 'sax' = 'skim',
  ): PageContent {
    const facts = [...ALWAYS, ...asked];
    const hasTree = asked.some((fact) => fact.readsTree);
    if (hasTree) facts.push(tree);
    const { subscriptions, tables } = this.#planFor(facts);
    // The scanner drops fragments, so only a page that may have a route does without it.
    const hasRoutes = Boolean(wanted.routes || source.isRendered) && mayHaveRoute(source);
    const links = new LinkCollector(wanted, hasRoutes);
    const reader = new PageReader(
      links,
      subscriptions,
      path === 'sax' ? parseWithSax : (html, into, line) => skim(Buffer.from(html), into, tables, null, line),
    );
    if (source.headers?.refresh)
      links.addRefresh(source.headers.refresh, (href) => resolveHeaderLink(href, source.url));
    const { encoding, isXml } = formatOfPage(source.body, source.contentType);
    if (path === 'sax') parseWithSax(markupOf(source.body, encoding, isXml), reader);
    else if (encoding === 'UTF-8' && !isXml) skim(withoutBom(source.body), reader, tables, this.#scanner);
    else skim(Buffer.from(markupOf(source.body, encoding, isXml)), reader, tables, this.#scanner);

    const base = baseOf(links, source.url);
    const isBaseResolved = isResolved(base);
    const resolveAsUtf8 = linkResolver(base, isBaseResolved);
    const resolveEncoded: Resolve =
      encoding === 'UTF-8' ? resolveAsUtf8 : (href) => resolveAsUtf8(withEncodedQuery(href, encoding));
    const resolve = hasRoutes ? keepingRoutes(resolveEncoded, source.url) : resolveEncoded;
    const context: PageContext = {
      url: source.url,
      base,
      resolve,
      html: () => decodedBody(source.body, encoding),
      body: source.body,
      header: (name) => source.headers?.[name] ?? '',
      isFile: source.isFile ?? false,
      isRendered: source.isRendered ?? false,
      hasRoutes,
      title: (reader.collectors[0] as Collector<string>).value(null as never),
      options: wanted.options ?? {},
      tree: (hasTree ? reader.collectors.pop()!.value(null as never) : null) as Tree,
    };
    const values = reader.collectors.map((collector) => collector.value(context));
    const [title, feeds, isNofollow] = values.splice(0, ALWAYS.length) as [string, string[], boolean];
    const hasLinks = !(wanted.obeyNofollow && isNofollow);
    const listed = hasLinks ? this.#lister.linksOf(links, resolve, isBaseResolved ? base : null) : { urlIds: [] };
    if (!listed) return { title: '', urlIds: [], feeds: [], facts: [], hasTooManyLinks: true };
    const content: PageContent = Object.assign(listed, { title, feeds, facts: values });
    if (links.refreshesAtOnce && listed.urlIds.length > 0) content.refreshesAtOnce = true;
    return content;
  }

  /** After a throw, which may have left what is kept between pages half changed. */
  reset(): void {
    this.#lister.forget();
    resetSax();
  }

  #planFor(facts: Fact<unknown>[]): { subscriptions: Subscriptions; tables: TagTables } {
    const isFor = (known: readonly Fact<unknown>[]): boolean =>
      known.length === facts.length && facts.every((fact, at) => fact === known[at]);
    let plan = this.#plans.find(({ subscriptions }) => isFor(subscriptions.facts));
    if (!plan) this.#plans.push((plan = { subscriptions: new Subscriptions(facts), tables: tagTables(facts) }));
    return plan;
  }
}

function mayHaveRoute({ url, body }: PageSource): boolean {
  return url.includes('#') || body.includes('#/') || body.includes('#!');
}

function baseOf({ base }: LinkCollector, pageUrl: string): string {
  const url = base === undefined ? null : URL.parse(base, pageUrl);
  return url === null || url.protocol === 'data:' || url.protocol === 'javascript:' ? pageUrl : url.href;
}
