// Some outputs need the whole content of every page, which no store holds. A crawl in memory gathers it as the pages pass,
// and a state reads its kept pages again.
import type { FactValues } from '../facts/list.js';
import type { Meter } from '../meter.js';
import type { CrawlOptions } from '../options/options.js';
import type { Page } from '../records.js';
import type { Sql } from '../store/sql/sql.js';
import { WordCounts } from '../text/word-counts.js';
import { keptMarkdown, keptWords } from './kept-text.js';
import { MarkdownSpool, type PageMarkdown } from './markdown-spool.js';

/** By the names in an output's `needs`. Each is present when it was asked for. */
export interface Gathered {
  words?: WordCounts;
  markdown?: (Iterable<PageMarkdown> | AsyncIterable<PageMarkdown>) & { failure?: Error };
}

interface Gatherer<Value> {
  fact: keyof FactValues;
  start(meter: Meter): { value: Value; add(page: Page): void };
  reread(sql: Sql, options: CrawlOptions, meter: Meter): Promise<Value>;
}

const GATHERERS: { [Name in keyof Gathered]-?: Gatherer<Gathered[Name]> } = {
  words: {
    fact: 'text',
    start(meter) {
      const value = new WordCounts();
      function add({ text }: Page): void {
        const start = performance.now();
        value.add(text!);
        meter.stageMs.words += performance.now() - start;
      }
      return { value, add };
    },
    reread: (sql, options, meter) => meter.time('words', () => keptWords(sql, options)),
  },
  markdown: {
    fact: 'markdown',
    start() {
      const value = new MarkdownSpool();
      return { value, add: (page) => page.outcome === 'ok' && value.add(page) };
    },
    reread: keptMarkdown,
  },
};

export function gatheredAmong(needs: readonly string[]): (keyof Gathered)[] {
  return (Object.keys(GATHERERS) as (keyof Gathered)[]).filter((name) => needs.includes(name));
}

export interface Gathering {
  /** What the pages have to carry. */
  facts: (keyof FactValues)[];
  add(page: Page): void;
  gathered: Gathered;
}

export function startGathering(needs: readonly string[], meter: Meter): Gathering {
  const names = gatheredAmong(needs);
  const started = names.map((name) => GATHERERS[name].start(meter));
  return {
    facts: names.map((name) => GATHERERS[name].fact),
    add: (page) => started.forEach((it) => it.add(page)),
    gathered: Object.fromEntries(names.map((name, at) => [name, started[at]!.value])),
  };
}

export async function gatherFromState(
  needs: readonly string[],
  sql: Sql,
  options: CrawlOptions,
  meter: Meter,
): Promise<Gathered> {
  const entries: [string, unknown][] = [];
  for (const name of gatheredAmong(needs)) entries.push([name, await GATHERERS[name].reread(sql, options, meter)]);
  return Object.fromEntries(entries);
}
