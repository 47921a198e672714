import { gzipSync } from 'node:zlib';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import type { Packed, Pages, Parts } from './catalog/types.js';
import { viewsOf } from './contents.js';

/** Of the whole file, less the page's own script and style. */
const MAX_BYTES = 4_900_000;
/** A smaller part stays readable in the file. */
const PLAIN_BYTES = 100_000;
/** The browser unpacks and parses this much without a visible wait. */
const MAX_JSON_LENGTH = 20_000_000;
/** More would never fit, and is not worth building. */
const MAX_ENTRIES = 150_000;
/** In this order each part may fill a share of the room that is left. */
const SHARES: Record<keyof Parts, number> = {
  pages: 0.6,
  findings: 0.5,
  suggestions: 0.2,
  seeds: 0.05,
  domains: 0.3,
  others: 0.3,
  facts: 0.4,
  links: 1,
};

/** As it stands in the page, where a `<` takes six bytes. */
function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value).replaceAll('<', '\\u003c'));
}

/** What a report carries. Each part is cut to its best entries if it must. */
export async function packed(crawl: FinishedCrawl, maxBytes = MAX_BYTES): Promise<Packed> {
  const { summary, makers } = await viewsOf(crawl);
  // The local page shows these beside its form.
  for (const text of crawl.run?.warnings?.toSorted() ?? [])
    summary.notices.push({ text: `Warning: ${text}`, links: [] });
  const parts: Record<string, unknown> = {};
  let room = maxBytes - bytesOf(summary);
  let pages: Pages | undefined;
  for (const [name, share] of Object.entries(SHARES) as [keyof Parts, number][]) {
    const [entries, best] = makers[name];
    for (let count = Math.min(entries, MAX_ENTRIES); !(name in parts); ) {
      const part = await best(count, pages!);
      if (name === 'pages') pages = part as Pages;
      if (name === 'suggestions') count = (part as Parts['suggestions']).items.length;
      const json = JSON.stringify(part);
      const form = json.length <= PLAIN_BYTES ? part : gzipSync(json).toString('base64');
      const excess = Math.max(bytesOf(form) / Math.max(room * share, 1), json.length / MAX_JSON_LENGTH);
      if (excess <= 1 || count === 0) room -= bytesOf((parts[name] = form));
      else count = Math.floor((count / excess) * 0.95);
    }
  }
  return { ...summary, parts: parts as Packed['parts'] };
}
