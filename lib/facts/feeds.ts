import type { Fact } from './fact.js';

const FEED_TYPE = /^\s*application\/(?:rss|atom)\+xml/i;
const MAX_FEEDS = 16;

export const feeds: Fact<string[]> = {
  tags: { link: { type: ['rss+xml', 'atom+xml'] } },
  empty: [],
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
