import type { FactName } from '../../core/facts/names.js';
import type { Meter } from '../../core/meter.js';
import { flag } from '../../core/options/option.js';
import { listFrom, listOf, path, SWITCH } from '../../core/options/rules.js';
import { ACCEPT_LOSSES } from '../../core/options/table.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import { treeJson, treeText } from '../../crawl/finished/link-tree.js';
import { statsOf } from '../../crawl/finished/stats.js';
import type { Table } from '../../sinks/table.js';
import { factsTable, findingsTable } from '../audit/audit-files.js';
import { chunkLines } from '../markdown/chunks.js';
import { writeMarkdown } from '../markdown/files.js';
import { foreignMarkdown } from '../markdown/foreign.js';
import { wordsTable } from '../words/count-words.js';
import { graphml } from './graphml.js';
import { linksTable } from './links/table.js';
import { writeLinks } from './links/write-aside.js';
import { foreignSitemap, writeSitemap } from './sitemap.js';
import {
  brokenTable,
  domainScoresTable,
  edgesTable,
  extractedTable,
  itemsTable,
  pagesTable,
  visitsTable,
} from './tables.js';

type Text = (crawl: FinishedCrawl, meter: Meter) => Iterable<string> | AsyncIterable<string>;

/** Files that build on those of earlier runs, under names that a user's own files may have too. */
interface Lasting {
  /** Returns the paths. */
  write(crawl: FinishedCrawl, out: string): Promise<string[]>;
  /** The path of a file that it might replace, and that crawlrank did not write. */
  findForeign(out: string): string | undefined;
}

/** Writes the file, and calls `onFree` if the next may begin before this one is done. */
type WriteAside = (crawl: FinishedCrawl, path: string, onFree: () => void) => Promise<void>;

/** A CSV or Parquet file is given as its rows, and any other as its text, unless it writes itself. */
export type Content =
  | { table: (crawl: FinishedCrawl) => Table | Promise<Table>; writeAside?: WriteAside }
  | { parquet: (crawl: FinishedCrawl) => Table | Promise<Table> }
  | { text: Text; timesOthers?: boolean }
  | Lasting;

export interface Output {
  files: Record<string, Content>;
  /** What the crawl has to gather for it, beyond the rows and the graph. It reads a fact with `crawl.pages({ keep })`. */
  needs?: ('anchors' | 'audit' | 'hashes' | FactName)[];
}

async function* report(crawl: FinishedCrawl): AsyncGenerator<string> {
  const [{ pageShell }, { packed }] = await Promise.all([
    import('../report/page-shell.js'),
    import('../report/packed.js'),
  ]);
  yield pageShell(await packed(crawl)).html;
}

async function* stats(crawl: FinishedCrawl, meter: Meter): AsyncGenerator<string> {
  yield `${JSON.stringify(await statsOf(crawl, meter), null, 2)}\n`;
}

const ALWAYS: Output = {
  files: {
    'crawled_pages.csv': { table: visitsTable },
    'pagerank_results.csv': { table: domainScoresTable },
    'pages.csv': { table: pagesTable },
  },
};

const EXTRACTED: Output = { files: { 'extracted.csv': { table: extractedTable } } };
const ITEMS: Output = { files: { 'items.csv': { table: itemsTable } } };

/** By their names in `--write`. Statistics come last, so that they can time the rest. */
const OUTPUTS = {
  links: { files: { 'links.csv': { table: linksTable, writeAside: writeLinks } }, needs: ['anchors'] },
  parquet: {
    files: { 'pages.parquet': { parquet: pagesTable }, 'links.parquet': { parquet: linksTable } },
    needs: ['anchors'],
  },
  edges: { files: { 'domain_links.csv': { table: edgesTable } } },
  graphml: { files: { 'domains.graphml': { text: graphml } } },
  broken: { files: { 'broken_links.csv': { table: brokenTable } }, needs: ['anchors'] },
  tree: { files: { 'tree.json': { text: treeJson }, 'tree.txt': { text: treeText } } },
  report: { files: { 'report.html': { text: report } }, needs: ['anchors', 'hashes'] },
  words: { files: { 'words.csv': { table: wordsTable } }, needs: ['text'] },
  markdown: {
    files: { 'llms.txt': { write: writeMarkdown, findForeign: foreignMarkdown } },
    needs: ['content', 'hashes'],
  },
  chunks: { files: { 'chunks.jsonl': { text: chunkLines } }, needs: ['content', 'hashes'] },
  suggestions: {
    files: {
      'suggestions.csv': { table: async (crawl) => (await import('../links/outputs.js')).suggestionsTable(crawl) },
    },
    needs: ['prose', 'hashes'],
  },
  findings: { files: { 'findings.csv': { table: findingsTable } }, needs: ['audit', 'hashes'] },
  facts: { files: { 'facts.csv': { table: factsTable } }, needs: ['facts'] },
  sitemap: {
    files: { 'sitemap.xml': { write: writeSitemap, findForeign: foreignSitemap } },
    needs: ['facts', 'hashes'],
  },
  stats: { files: { 'stats.json': { text: stats, timesOthers: true } } },
} satisfies Record<string, Output>;

export type OutputName = keyof typeof OUTPUTS;
export const OUTPUT_NAMES = Object.keys(OUTPUTS) as OutputName[];

export const OUTPUT_OPTIONS = {
  out: flag(path('dir'), 'folder for pages.csv, pagerank_results.csv and crawled_pages.csv (default: .)'),
  write: flag(listFrom(...OUTPUT_NAMES), `more files: ${OUTPUT_NAMES.join(', ')}`),
  overwrite: flag(SWITCH, 'replace an llms.txt, a sitemap or Markdown that crawlrank did not write'),
  acceptLosses: ACCEPT_LOSSES,
};

/** What decides the files. */
export interface FileChoice {
  write?: readonly OutputName[];
  audit?: boolean;
  extract?: string | readonly string[];
  item?: string;
  /** Not even the files that a crawl always writes. */
  writesOnlyNamed?: boolean;
}

const OF_AN_AUDIT: OutputName[] = ['findings', 'facts'];

/** Outside a crawl, the files of an audit can be had alone. */
export function namesOnlyAuditFiles(write?: readonly OutputName[]): boolean {
  return listOf(write).length > 0 && listOf(write).every((name) => OF_AN_AUDIT.includes(name));
}

function outputsOf({ write, audit, extract, item, writesOnlyNamed }: FileChoice): Output[] {
  const names = [...listOf(write), ...(audit && !writesOnlyNamed ? OF_AN_AUDIT : [])];
  const named = OUTPUT_NAMES.filter((name) => names.includes(name)).map((name) => OUTPUTS[name]);
  return [
    ...(writesOnlyNamed ? [] : [ALWAYS]),
    ...(extract?.length ? [EXTRACTED] : []),
    ...(item ? [ITEMS] : []),
    ...named,
  ];
}

export function filesOf(choice: FileChoice): Map<string, Content> {
  return new Map(outputsOf(choice).flatMap(({ files }) => Object.entries(files)));
}

/** An audit needs as much when it prints its findings as when it writes them. */
export function neededFor({ write, audit }: FileChoice): NonNullable<Output['needs']> {
  return outputsOf({ write, audit }).flatMap(({ needs = [] }) => needs);
}
