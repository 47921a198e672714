import { Readable } from 'node:stream';
import { RowJoiner } from '../../core/input/cells.js';
import { lineBatches, textOf } from '../../core/input/lines.js';
import { peek } from '../../core/input/peek.js';
import type { TextInput } from '../../core/input/unpacked.js';
import { type WarningOptions, warn } from '../../core/options/options.js';
import { type Source, closable } from '../../core/stream/record-streams.js';
import { notASeed } from '../../core/url/seed.js';
import { isIgnored, type SeedLayout, seedLayout, seedOnLine, showsLayout } from './seed-layout.js';
import { sitemapSeeds } from './sitemap-seeds.js';

const MAX_LINES_BEFORE_SEEDS = 1000;
/** A seed may stand in angle brackets too. */
const XML_START = /^\s*<(?:[?!]|(?:\w+:)?(?:urlset|sitemapindex|rss|rdf|feed)[\s>])/i;
const UNDECIDED = /^\s{0,4096}(?:<[\w:]{0,32})?$/;

/** The seeds of a list, table, sitemap or feed, read as they are needed. A bad line is a warning. Destroying the stream closes the input. */
export function readSeeds(input: TextInput, options: WarningOptions = {}): Source<string> {
  const seeds = closable(seedBatches(input, options), () => input instanceof Readable && input.destroy());
  if (input instanceof Readable) input.on('error', (error) => seeds.destroy(error));
  return seeds;
}

async function* seedBatches(input: TextInput, options: WarningOptions): AsyncGenerator<string[], void> {
  const [start, texts] = await peek(textOf(input), (first) => !UNDECIDED.test(first.join('')));
  yield* XML_START.test(start.join('')) ? sitemapSeeds(texts, options) : listedSeeds(texts, options);
}

async function* listedSeeds(texts: AsyncIterable<string>, options: WarningOptions): AsyncGenerator<string[], void> {
  let layout: SeedLayout | undefined;
  /** Lines that came before the layout could be told. */
  let held: string[] = [];
  let number = 0;
  const joiner = new RowJoiner();

  function read(lines: string[]): string[] {
    layout ??= seedLayout(lines, options);
    const seeds: string[] = [];
    for (const line of lines) {
      if (++number <= layout.skip || (!joiner.isOpen && isIgnored(line, layout))) continue;
      if (layout.table && !joiner.add(line, number, layout.table.separator)) continue;
      const row = layout.table ? joiner : { text: line, start: number };
      const seed = seedOnLine(row.text, layout);
      const complain = (why: string): void => warn(options, `line ${row.start}: ${why}`);
      if (!seed) complain(line.includes('\ufffd') ? 'not UTF-8 text' : notASeed(row.text.trim()));
      else if (!layout.table && seed.includes('%20') && !line.includes('%20'))
        complain('the spaces are read as part of the URL');
      if (seed) seeds.push(seed);
    }
    return seeds;
  }

  for await (const lines of lineBatches(texts, 0)) {
    held = held.concat(lines);
    if (!layout && held.length < MAX_LINES_BEFORE_SEEDS && !showsLayout(held)) continue;
    const seeds = read(held);
    held = [];
    if (seeds.length > 0) yield seeds;
  }
  const seeds = read(held);
  if (seeds.length > 0) yield seeds;
  joiner.end();
}
