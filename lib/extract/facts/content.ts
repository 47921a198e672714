import { derived } from '../../core/collections/lists.js';
import { chunksOf } from '../../core/facts/chunks.js';
import { type Content, markdownOf, digestOf } from '../../core/facts/content.js';
import { requireNow } from '../../core/files/package-files.js';
import { sha256 } from '../../core/hashes.js';
import { withoutFragment, writtenRoute } from '../../core/url/names.js';
import { extractedOf } from './extracted.js';
import type { Fact, PageContext } from './fact.js';

function absolute(href: string, page: PageContext): string | null {
  if (/^\s*(?:mailto|tel):/i.test(href)) return URL.parse(href)?.href ?? null;
  const url = page.resolve(withoutFragment(href));
  const start = href.indexOf('#');
  if (url === null || start < 0) return url;
  // On a route, a place follows the route.
  const route = writtenRoute(href) ? '' : writtenRoute(url);
  return new URL(route + href.slice(start), url).href;
}

/** Most crawls need none of it, so it stays out of the bundles. */
const load = (): typeof import('../content/convert.js') => requireNow('./extract/content/convert.js');

/** Several facts may ask for one page's content. */
const contentOf = derived((page: PageContext) =>
  load().convert(page.tree, page.options, (href) => absolute(href, page)),
);

function fromContent<Value>(valueOf: (content: Content, page: PageContext) => Value): Fact<Value> {
  const collector = { value: (page: PageContext): Value => valueOf(contentOf(page), page) };
  return { tags: {}, readsTree: true, isSlow: true, isDispensable: true, load, collector: () => collector };
}

export const content = fromContent((it) => it);

export const markdown = fromContent(({ blocks }) => markdownOf(blocks));

export const chunks = fromContent(({ blocks }, page) => chunksOf(blocks, page, page.options.chunkSize));

/** Equal for pages with the same main content and the same values of `extract`, whatever their template holds. */
export const contentDigest = fromContent(({ blocks }, page) =>
  digestOf(sha256(markdownOf(blocks)).toString('base64'), extractedOf(page), page.options),
);
