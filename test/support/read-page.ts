import { AUDIT_FACTS } from '../../lib/core/facts/names.js';
import type { CrawlOptions } from '../../lib/core/options/options.js';
import type { Fact } from '../../lib/extract/facts/fact.js';
import { FACTS } from '../../lib/extract/facts/list.js';
import { needsOf, pickFacts } from '../../lib/extract/page-content.js';
import { PageParser, type PageSource } from '../../lib/extract/page-parser.js';

export interface ReadOptions extends Pick<CrawlOptions, 'keep' | 'obeyNofollow'> {
  /** Further facts, which need not be on the list. */
  facts?: Fact<unknown>[];
}

const parser = new PageParser();

/** What one page holds, by the fast path or by parse5 alone, in a form to compare. */
export function readPage(source: PageSource, options: ReadOptions, path: 'skim' | 'sax' = 'skim'): { urls: string[] } {
  const needs = needsOf(options);
  const facts = [...needs.facts.map((name) => FACTS[name]), ...(options.facts ?? [])];
  const content = parser.read(source, needs, facts, path);
  const { urlIds, ...rest } = content;
  const urls = urlIds.map((id) => parser.dictionary.urls[id]!);
  parser.dictionary.delta();
  return { ...rest, ...pickFacts(content, needs, needs.facts), urls };
}

export const AUDITING: ReadOptions = { facts: AUDIT_FACTS.map((name) => FACTS[name]) };
