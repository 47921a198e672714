// A program written against commit 2e3a9db. It is type-checked against the built package, and run. Never edit it to pass.
import { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import {
  buildIndex,
  byDomain,
  type CrawlOptions,
  countWords,
  crawl,
  csvSink,
  type DomainRow,
  extractLinks,
  type Fetched,
  type Frontier,
  fetchPages,
  frontier,
  type Hit,
  type Link,
  type LinkGraph,
  linkGraph,
  type Page,
  pageRank,
  type Rank,
  type RankOptions,
  readCache,
  readSeeds,
  readState,
  savePages,
  search,
  type Visit,
} from 'crawlrank';

interface OwnOptions extends CrawlOptions {
  label: string;
}

const [seed = '', proxy] = process.argv.slice(2);
const options: OwnOptions = {
  label: 'mine',
  maxPages: 9,
  maxPagesPerDomain: 9,
  maxDepth: 9,
  maxTimeMs: 60_000,
  scope: 'domain',
  include: /a/,
  exclude: ['none', /such/],
  ignoreQuery: false,
  order: 'breadth',
  obeyNofollow: false,
  sitemaps: false,
  ignoreRobots: false,
  checkLinks: false,
  concurrency: 2,
  hostConcurrency: 2,
  delayMs: 0,
  retries: 0,
  threads: 1,
  timeoutMs: 60_000,
  maxBodyBytes: 9999,
  maxRedirects: 9,
  userAgent: 'old/1',
  proxy,
  resolve: 'x.test:80:127.0.0.1',
  header: ['X-A: 1'],
  insecure: false,
  privateAddresses: 'seeds',
  leaseMs: 9999,
  state: 'crawl.db',
  keepPages: true,
  save: 'saved',
  warc: 'crawl.warc.gz',
  keep: ['anchors', 'text', 'html'],
  follow: (link: Link) => link.url !== '',
  priority: ({ url }) => -url.length,
  cache: async (url) => (url === '' ? new Uint8Array() : null),
  signal: new AbortController().signal,
  onWarning: (message: string) => console.error(message),
};
options.maxPages = 10;
const ranking: RankOptions = { damping: 0.85, iterations: 500, tolerance: 1e-9, onWarning() {} };

const purposes = new Set<'page' | 'robots' | 'sitemap' | 'check'>();
async function* withoutSlow(visits: AsyncIterable<Visit>): AsyncGenerator<Visit> {
  for await (const visit of visits) {
    purposes.add(visit.purpose);
    if (visit.purpose === 'page' && visit.url.endsWith('/slow')) await visit.lease.skip('unwanted');
    else yield visit;
  }
}

const fetched: string[] = [];
async function* withoutGone(records: AsyncIterable<Fetched>): AsyncGenerator<Fetched> {
  for await (const record of records) {
    const { url, depth, purpose, outcome, status, reason, redirectTo, headers, body } = record;
    fetched.push([url, depth, purpose, outcome, status, reason, redirectTo, headers.etag, body?.length].join());
    if (status === 404) await record.lease.skip();
    else yield record;
  }
}

const urls: Frontier = frontier(readSeeds([seed]), options);
const graph: LinkGraph = linkGraph();
await pipeline(
  urls,
  Duplex.from(withoutSlow),
  fetchPages(options),
  Duplex.from(withoutGone),
  savePages<Fetched>('raw'),
  extractLinks(options),
  graph,
);
await pipeline(pageRank(byDomain(graph, { groupBy: 'site' }), ranking), csvSink('ranks.csv', { columns: ['node'] }));

const made: Page = {
  url: seed,
  outcome: 'ok',
  status: 200,
  reason: null,
  redirectTo: null,
  depth: 0,
  title: '',
  links: [],
  cached: false,
};
const stored: string[] = [];
for await (const page of readState('crawl.db')) stored.push([page.url, page.outcome, page.reason].join());
for await (const page of crawl(seed, { proxy, maxPages: 1, keep: ['text'] })) Object.assign(made, page satisfies Page);
const pages: Page[] = await readCache('saved', { keep: ['text'] }).toArray();
const counter = countWords();
counter.end(pages);
const figures: { pages: number; updated: number; removed: number } = await buildIndex('crawl.db', { threads: 1 });
const hits: Hit[] = await search('crawl.db', ['river bank'], { limit: 1 });
for await (const { node, score } of pageRank(graph)) ({ node, score }) satisfies Rank;
for await (const row of byDomain(graph)) row satisfies DomainRow;

console.log(
  JSON.stringify({
    purposes: [...purposes].sort(),
    fetched: fetched.sort(),
    stored: stored.sort(),
    page: made,
    words: await counter.toArray(),
    figures,
    hits: hits.map(({ url, title }) => [url, title]),
  }),
);
