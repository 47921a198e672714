// A user's script, compiled against the installed package.
import { pipeline } from 'node:stream/promises';
import {
  byDomain,
  type CrawlOptions,
  crawl,
  csvSink,
  extractLinks,
  fetchPages,
  frontier,
  linkGraph,
  pageRank,
  readSeeds,
} from 'crawlrank';

const seed = process.argv[2] ?? '';
const options: CrawlOptions = { maxPages: 5, follow: (link) => link.url !== '' };
const graph = linkGraph();
await pipeline(frontier(readSeeds([seed]), options), fetchPages(options), extractLinks(options), graph);
await pipeline(pageRank(byDomain(graph)), csvSink('ranks.csv'));

for await (const page of crawl([seed], options)) {
  page.title satisfies string;
  // @ts-expect-error A page has a type, and is not `any`.
  page.title satisfies number;
}
for await (const { score } of pageRank(graph)) score satisfies number;
