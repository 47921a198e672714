import { FACT_COLUMNS } from '../facts/page-facts.js';
import { auditOf } from '../findings/audit.js';
import { cellsOfFinding, FINDING_COLUMNS } from '../findings/finding.js';
import { Site } from '../audit/site.js';
import { slices } from '../collections/slices.js';
import type { RankedCrawl } from '../results/ranked-crawl.js';
import { folderOf } from '../url/names.js';
import { type Cells, mapped, type Table } from './tables.js';
import { escapedXml } from './xml.js';

/** The limits of the sitemaps protocol. The second leaves room for the markup around the entries. */
const MAX_SITEMAP_URLS = 50_000;
const MAX_SITEMAP_LENGTH = 49 * 2 ** 20;

export async function findingsTable(crawl: RankedCrawl): Promise<Table> {
  const { groups } = await auditOf(crawl);
  return {
    columns: FINDING_COLUMNS,
    batches: mapped(
      groups.flatMap(({ findings }) => findings),
      cellsOfFinding,
    ),
  };
}

/** The best page first, as in `pages.csv`. */
export function factsTable({ store, pages: { graph, order } }: RankedCrawl): Table {
  async function* batches(): AsyncGenerator<Cells[]> {
    for (const nodes of slices(order)) {
      const urls = graph.names.of(nodes);
      const stored = await store.facts(urls);
      yield stored.map(({ facts }, at) => ({ url: urls[at]!, ...facts!, indexable: String(facts!.indexable) }));
    }
  }
  return { columns: ['url', ...FACT_COLUMNS], batches: batches() };
}

function entryOf(element: string, url: string): string {
  return `<${element}><loc>${escapedXml(url)}</loc></${element}>\n`;
}

function documentOf(element: string, entries: string[]): string[] {
  const start = `<?xml version="1.0" encoding="UTF-8"?>\n<${element} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n`;
  return [start, entries.join(''), `</${element}>\n`];
}

/** The text of each file, the index last. Its parts are said to stand beside the first seed. */
export function sitemapFiles(urls: readonly string[], root: string): [name: string, text: string[]][] {
  const parts: string[][] = [[]];
  let length = 0;
  for (const entry of urls.map((url) => entryOf('url', url))) {
    if (parts.at(-1)!.length === MAX_SITEMAP_URLS || length + entry.length > MAX_SITEMAP_LENGTH) {
      parts.push([]);
      length = 0;
    }
    parts.at(-1)!.push(entry);
    length += entry.length;
  }
  if (parts.length === 1) return [['sitemap.xml', documentOf('urlset', parts[0]!)]];
  const files = parts.map((part, at): [string, string[]] => [`sitemap-${at + 1}.xml`, documentOf('urlset', part)]);
  const entries = files.map(([name]) => entryOf('sitemap', root + name));
  return [...files, ['sitemap.xml', documentOf('sitemapindex', entries)]];
}

export async function sitemaps(crawl: RankedCrawl): Promise<[name: string, text: string[]][]> {
  const site = await Site.of(crawl);
  // A page that is indexable only where it is published has its URL there.
  const urls = site.pages.filter((page) => site.isIndexable(page)).map(({ url, facts }) => facts!.canonical || url);
  return sitemapFiles([...new Set(urls)].sort(), folderOf(crawl.seedLandings[0] ?? ''));
}
