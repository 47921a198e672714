// A user's script, compiled against the installed package.
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import {
  byDomain,
  type CrawlOptions,
  countWords,
  crawl,
  csvSink,
  extractLinks,
  fetchPages,
  frontier,
  linkGraph,
  type PageWith,
  pageRank,
  parsePage,
  readSeeds,
  readState,
  recrawl,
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
  // @ts-expect-error Options whose `keep` is not written out promise no text.
  page.text satisfies string;
}
for await (const page of crawl([seed], { keep: ['text', 'anchors'], fetch: (request, next) => next(request) })) {
  page satisfies PageWith<['text']>;
  [page.text, ...page.links.map((link) => link.rel)] satisfies string[];
  // @ts-expect-error It was not asked for.
  page.html satisfies string;
}
parsePage('<p>river', seed, { keep: ['html'] }).html satisfies string;
for await (const { score } of pageRank(graph)) score satisfies number;

await crawl([seed], { state: 'consumer.db', keep: ['markdown', 'headers'], maxPages: 2 }).toArray();
for await (const page of readState('consumer.db', { keep: ['headers'] })) page.headers satisfies object;
for await (const page of recrawl('consumer.db', { keep: ['markdown'], compare: 'content', all: true })) {
  [page.markdown, page.change] satisfies [string, 'new' | 'changed' | 'gone'];
  // @ts-expect-error It was not asked for.
  page.headers satisfies object;
}

export function composed(): void {
  frontier(seed).pipe(fetchPages()).pipe(extractLinks()).pipe(linkGraph());
  crawl(seed, { keep: ['text'] })
    .pipe(countWords())
    .pipe(csvSink('words.csv'));
  crawl(seed, options)
    .pipe(countWords())
    .pipe(new PassThrough({ objectMode: true }));
  // @ts-expect-error Nothing has fetched the pages.
  frontier(seed).pipe(extractLinks());
  // @ts-expect-error Nothing has read their links.
  frontier(seed).pipe(fetchPages()).pipe(linkGraph());
  // @ts-expect-error The pages have no text.
  crawl(seed).pipe(countWords());
}
