import { requireNow } from '../../core/files/package-files.js';
import { sha256 } from '../../core/hashes.js';
import { withoutFragment } from '../../core/url/resolve-link.js';
import { writtenRoute } from '../../core/url/route.js';
import type { Fact, PageContext } from './fact.js';

/** Two facts may ask for it. */
const made = new WeakMap<PageContext, string>();

function absolute(href: string, page: PageContext): string | null {
  if (/^\s*(?:mailto|tel):/i.test(href)) return URL.parse(href)?.href ?? null;
  const url = page.resolve(withoutFragment(href));
  const start = href.indexOf('#');
  if (url === null || start < 0) return url;
  // On a route, a place follows the route.
  const route = writtenRoute(href) ? '' : writtenRoute(url);
  return new URL(route + href.slice(start), url).href;
}

/** Its libraries take a while to load, so they stay out of the bundles. */
const load = (): typeof import('../content/markdown.js') => requireNow('./extract/content/markdown.js');

function markdownOf(page: PageContext): string {
  if (!made.has(page))
    made.set(
      page,
      load().markdownOf(page.html(), (href) => absolute(href, page)),
    );
  return made.get(page)!;
}

/** The main content. */
export const markdown: Fact<string> = {
  tags: {},
  isSlow: true,
  isDispensable: true,
  load,
  collector: () => ({ value: markdownOf }),
};

/** Equal for pages with the same main content, whatever their template holds. */
export const contentDigest: Fact<string> = {
  tags: {},
  isSlow: true,
  isDispensable: true,
  load,
  collector: () => ({
    value: (page) => sha256(markdownOf(page)).toString('base64'),
  }),
};
