export { crawl, type Frontier, frontier } from './crawl.js';
export { extractLinks } from './extract/extract-links.js';
export { type ParseOptions, parsePage } from './extract/parse-page.js';
export type { FactValues, Keep } from './facts/list.js';
export type { PageFacts } from './facts/page-facts.js';
export { fetchPages } from './fetch/fetch-pages.js';
export type { Seeds } from './frontier/seed-feed.js';
export { byDomain, type DomainRow } from './graph/by-domain.js';
export { type Edge, edgeGraph } from './graph/edge-graph.js';
export type { Graph } from './graph/graph.js';
export { type LinkGraph, linkGraph } from './graph/link-graph.js';
export { pageRank, type Rank } from './page-rank.js';
export type { Accept, Outcome, ResponseHeaders, Result } from './http/messages.js';
export type { FetchHook, FetchRequest, FetchResponse, NetworkResponse } from './http/response.js';
export type { CrawlOptions, GroupOptions, RankOptions, WarningOptions } from './options/options.js';
export { type CsvOptions, csvSink } from './output/csv-sink.js';
export type { OutputName } from './output/outputs.js';
export { savePages } from './output/save-pages.js';
export { type WriteOptions, writeResults } from './output/write-results.js';
export { type ReadStateOptions, readState } from './read-state.js';
export type {
  Change,
  ChangedPage,
  Extracted,
  Fetched,
  FileRecord,
  Lease,
  Link,
  OrFile,
  Page,
  PageWith,
  Visit,
} from './records.js';
export { type RecrawlOptions, recrawl } from './recrawl.js';
export { renderPages } from './render-pages.js';
export { buildIndex, type IndexFigures, type IndexOptions } from './search/build-index.js';
export { type Hit, type SearchOptions, search } from './search/search.js';
export { readCache } from './sources/read-cache.js';
export { readSeeds } from './sources/read-seeds.js';
export { readWarc } from './sources/read-warc.js';
export type { TextInput } from './sources/unpacked.js';
export type { Source, Stage } from './stream/typed.js';
export { countWords } from './text/count-words.js';
export type { WordCount } from './text/word-counts.js';
