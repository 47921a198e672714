import { factOptionsOf } from '../core/facts/content.js';
import { type FactName, factsAmong, impliedFacts } from '../core/facts/names.js';
import { firstHeader, type ResponseHeaders } from '../core/http/messages.js';
import { isRendering, type CrawlOptions } from '../core/options/options.js';
import type { RunContext } from '../core/options/run-context.js';
import { listOf } from '../core/options/rules.js';
import type { Details, Needs, Page } from '../core/records.js';
import { FACTS } from './facts/list.js';
import type { PageContent, PageSource } from './page-parser.js';

/** What the options ask for, with what a crawl needs. */
export function needsOf(options: CrawlOptions, { spooledFacts }: RunContext = {}, crawl?: Needs): Needs {
  const { keep, audit, obeyNofollow = false } = options;
  const kept = [...listOf(keep), ...listOf(spooledFacts), ...(audit ? ['facts'] : []), ...impliedFacts(options)];
  return {
    anchors: kept.includes('anchors') || crawl?.anchors === true,
    hashes: crawl?.hashes ?? false,
    bodies: crawl?.bodies ?? false,
    obeyNofollow: obeyNofollow || crawl?.obeyNofollow === true,
    routes: isRendering(options) || crawl?.routes === true,
    options: factOptionsOf(options, crawl?.options),
    facts: factsAmong([...kept, ...(crawl?.facts ?? [])]),
  };
}

/** Some of the facts that were read, by name, if any are named. */
export function pickFacts({ facts }: PageContent, read: Needs, names: readonly FactName[]): Details['facts'] {
  if (names.length === 0) return undefined;
  return Object.fromEntries(names.map((name) => [name, facts[read.facts.indexOf(name)]]));
}

export function asTrap(page: Page): Page {
  return { ...page, outcome: 'skipped', reason: 'trap' };
}

const READ_HEADERS = [...new Set(['refresh', ...Object.values(FACTS).flatMap((fact) => fact.headers ?? [])])];

/** Those that a parser thread may need, which most pages do not have. */
export function headersToRead(headers: ResponseHeaders): PageSource['headers'] {
  let read: PageSource['headers'];
  for (const name of READ_HEADERS) {
    const values = headers[name];
    if (values !== undefined) (read ??= {})[name] = name === 'refresh' ? firstHeader(headers, name)! : String(values);
  }
  return read;
}
