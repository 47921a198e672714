import { requireNow } from '../package-files.js';
import { sha256 } from '../sha256.js';
import { withoutFragment } from '../url/resolve-link.js';
import { writtenRoute } from '../url/route.js';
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

function markdownOf(page: PageContext): string {
  // Its libraries take a while to load, so they stay out of the bundles.
  const content = requireNow('./content/markdown.js') as typeof import('../content/markdown.js');
  if (!made.has(page))
    made.set(
      page,
      content.markdownOf(page.html(), (href) => absolute(href, page)),
    );
  return made.get(page)!;
}

/** The main content. */
export const markdown: Fact<string> = {
  tags: {},
  empty: '',
  isTooLargeToStore: true,
  isSlow: true,
  collector: () => ({ value: markdownOf }),
};

/** Equal for pages with the same main content, whatever their template holds. */
export const contentDigest: Fact<string> = {
  tags: {},
  empty: '',
  isSlow: true,
  collector: () => ({
    value: (page) => sha256(markdownOf(page)).toString('base64'),
  }),
};
