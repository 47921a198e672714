import type { FactOptions } from '../core/facts/content.js';
import type { Keep } from '../core/facts/names.js';
import { bodyOf } from '../core/http/messages.js';
import { answerOf } from '../core/http/response.js';
import { InputError } from '../core/input-error.js';
import { type CrawlOptions, checkOptions } from '../core/options/options.js';
import { quoted } from '../core/printable.js';
import { barePage, type PageWith, withEmptyFacts } from '../core/records.js';
import { resolveLink } from '../core/url/resolve-link.js';
import { FACTS } from './facts/list.js';
import { asTrap, needsOf, pickFacts } from './page-content.js';
import { linksFrom } from './page-links.js';
import { PageParser } from './page-parser.js';

export type ParseOptions = Pick<CrawlOptions, 'keep' | 'obeyNofollow' | keyof FactOptions>;

let parser: PageParser | undefined;

/** Reads one page as `extractLinks` would, at once and on this thread. Bytes are decoded as a browser does. */
export function parsePage<const Kept extends readonly Keep[] = []>(
  html: string | Uint8Array,
  url: string | URL,
  options: ParseOptions & { keep?: Kept } = {},
): PageWith<Kept> {
  checkOptions(options);
  const pageUrl = resolveLink(String(url ?? ''));
  if (pageUrl === null)
    throw new InputError(`parsePage: expected the page's http or https URL; got ${quoted(String(url))}`);
  if (html === undefined || html === null) throw new InputError('parsePage: expected the page as text or bytes');
  const answer = answerOf(pageUrl, { body: html });
  const source = { url: pageUrl, contentType: String(answer.headers['content-type'] ?? ''), body: bodyOf(answer)! };
  const needs = needsOf(options);
  const content = (parser ??= new PageParser()).read(
    source,
    needs,
    needs.facts.map((name) => FACTS[name]),
  );
  const links = linksFrom(content, parser.dictionary.urls);
  // This is what bounds the dictionary.
  parser.dictionary.delta();
  const page = { ...barePage({ url: pageUrl, depth: null }, answer), title: content.title, links };
  const done = content.hasTooManyLinks ? asTrap(page) : { ...page, ...pickFacts(content, needs, needs.facts) };
  return withEmptyFacts(done, needs.facts) as PageWith<Kept>;
}
