import { type PackedLinks, unpackLinks } from '../../../core/anchors.js';
import type { Cells } from '../../../sinks/table.js';

const ROWS_A_BATCH = 512;

/** What the rows of some pages are made from. */
export interface LinkBatch extends PackedLinks {
  sources: string[];
  /** For each link of each page whether it is in the content, where that is known. */
  inContent: (boolean[] | undefined)[];
}

export async function* linkRows(batches: AsyncIterable<LinkBatch>): AsyncGenerator<Cells[]> {
  for await (const { sources, urls, pages, inContent } of batches) {
    let rows: Cells[] = [];
    for (const [page, source] of sources.entries()) {
      const places = inContent[page];
      for (const [at, { url, text = '', rel = '' }] of unpackLinks(urls, pages[page]!).entries())
        rows.push({ source, target: url, text, rel, content: places ? String(places[at]) : null });
      if (rows.length < ROWS_A_BATCH) continue;
      yield rows;
      rows = [];
    }
    yield rows;
  }
}
