export { crawl, type Frontier, frontier } from './crawl/crawl.js';
export { extractLinks } from './extract/extract-links.js';
export { type ParseOptions, parsePage } from './extract/parse-page.js';
export type { Chunk } from './core/facts/chunks.js';
export type { FactValues, Keep, PageFacts } from './core/facts/names.js';
export { fetchPages } from './fetch/fetch-pages.js';
export type { Seeds } from './frontier/seeds/seed-feed.js';
export { byDomain, type DomainRow } from './graph/by-domain.js';
export { type Edge, edgeGraph } from './graph/edge-graph.js';
export type { Graph } from './graph/graph.js';
export { type LinkGraph, linkGraph } from './graph/link-graph.js';
export { pageRank, type Rank } from './graph/page-rank.js';
export type { Accept, Outcome, ResponseHeaders, Result } from './core/http/messages.js';
export type { FetchHook, FetchRequest, FetchResponse, NetworkResponse } from './core/http/response.js';
export type { CrawlOptions, GroupOptions, RankOptions, WarningOptions } from './core/options/options.js';
export { type CsvOptions, csvSink } from './sinks/csv-sink.js';
export type { OutputName } from './products/export/outputs.js';
export { savePages } from './sinks/save-pages.js';
export { type WriteOptions, writeResults } from './products/export/write-results.js';
export { type ReadStateOptions, readState } from './crawl/read-state.js';
export type {
  Change,
  ChangedPage,
  Emitted,
  Extracted,
  Fetched,
  FileRecord,
  Lease,
  Link,
  Page,
  PageWith,
  Visit,
} from './core/records.js';
export { type RecrawlOptions, recrawl } from './products/recrawl/recrawl.js';
export { renderPages } from './fetch/render/renderer.js';
export { type Answer, type AskOptions, ask } from './products/search/ask.js';
export { type SuggestOptions, suggestLinks } from './products/links/outputs.js';
export type { Suggestion } from './products/links/suggestion.js';
export { buildIndex, type IndexFigures, type IndexOptions } from './products/search/build-index.js';
export { type Hit, type SearchOptions, search } from './products/search/search.js';
export { readCache, readWarc } from './crawl/read-saved.js';
export { readSeeds } from './frontier/seeds/read-seeds.js';
export type { TextInput } from './core/input/unpacked.js';
export type { Source, Stage } from './core/stream/record-streams.js';
export { countWords } from './products/words/count-words.js';
export type { WordCount } from './products/words/word-counts.js';
