// The facts that take a few lines each.
import { forbidsFollowing } from '../../core/facts/directives.js';
import { label, oneLine } from '../../core/facts/label.js';
import { sha256 } from '../../core/hashes.js';
import type { ResponseHeaders } from '../../core/http/messages.js';
import { type Fact, ANY_TAG } from './fact.js';

export const title: Fact<string> = {
  tags: { title: true },
  collector() {
    let first: string | undefined;
    return {
      rawText(text, { isInNoscript }) {
        if (!isInNoscript) first ??= label(text);
      },
      value: () => first ?? '',
    };
  },
};

export const html: Fact<string> = {
  tags: {},
  collector: () => ({ value: (page) => page.html() }),
};

/** The visible text, on one line. */
export const text: Fact<string> = {
  tags: {},
  readsText: true,
  collector() {
    let all = '';
    return {
      text(piece, isInNoscript) {
        if (!isInNoscript) all += piece;
      },
      value: () => oneLine(all),
    };
  },
};

/** Equal for pages with the same bytes. A state has the same hash in a column of its own. */
export const digest: Fact<string> = {
  tags: {},
  collector: () => ({
    value: ({ body }) => sha256(body).toString('base64'),
  }),
};

/** A cookie is a credential, and a page may be printed or stored. */
export function keptHeaders(all: ResponseHeaders): ResponseHeaders {
  return Object.fromEntries(Object.entries(all).filter(([name]) => !/^set-cookie2?$/i.test(name)));
}

/** The extractor fills this in, since it holds for answers that are no page too, and the parser has no use for it. */
export const headers: Fact<ResponseHeaders> = { tags: {}, collector: () => ({ value: () => ({}) }) };

/** What a fragment can name, a line each. Null where that is not known. */
export const ids: Fact<string | null> = {
  tags: { [ANY_TAG]: { id: true }, a: { name: true } },
  unscannedTags: { a: { name: true } },
  collector() {
    const found: string[] = [];
    return {
      startTag(tag) {
        const [id, name] = [tag.attribute('id'), tag.name === 'a' && tag.attribute('name')];
        if (id) found.push(id);
        if (name) found.push(name);
      },
      scannedId(id) {
        if (id) found.push(id);
      },
      value: () => found.join('\n'),
    };
  },
};

/** Whether a robots meta tag says nofollow. */
export const isNofollow: Fact<boolean> = {
  tags: { meta: { name: ['robots'] } },
  collector() {
    let isFound = false;
    return {
      startTag(tag) {
        isFound ||=
          tag.attribute('name')!.toLowerCase() === 'robots' && forbidsFollowing(tag.attribute('content') ?? '');
      },
      value: () => isFound,
    };
  },
};

const FEED_TYPE = /^\s*application\/(?:rss|atom)\+xml/i;
const MAX_FEEDS = 16;

export const feeds: Fact<string[]> = {
  tags: { link: { type: ['rss+xml', 'atom+xml'] } },
  collector() {
    const hrefs: string[] = [];
    return {
      startTag(tag) {
        const href = tag.attribute('href');
        const isFeed =
          FEED_TYPE.test(tag.attribute('type')!) && /\b(?:alternate|feed)\b/i.test(tag.attribute('rel') ?? '');
        if (href && isFeed && hrefs.length < MAX_FEEDS) hrefs.push(href);
      },
      value: (page) => hrefs.flatMap((href) => page.resolve(href) ?? []),
    };
  },
};

export const h1Count: Fact<number> = {
  tags: { h1: true },
  collector() {
    let count = 0;
    return { startTag: ({ isInNoscript }) => void (count += Number(!isInNoscript)), value: () => count };
  },
};
