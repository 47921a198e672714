import { Transform } from 'node:stream';
import { InputError } from '../../core/input-error.js';
import type { Page } from '../../core/records.js';
import type { Stage } from '../../core/stream/record-streams.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import { mapped, type Table } from '../../sinks/table.js';
import { type WordCount, WordCounts } from './word-counts.js';

/** Takes pages that have their `text`, and at the end gives each word with its count, the most frequent first. */
export function countWords(): Stage<WordCount, Pick<Page, 'links'> & { text: string }> {
  const counts = new WordCounts();
  const stage = new Transform({
    objectMode: true,
    transform(record: Page | Page[], _encoding, done) {
      for (const { outcome, text } of [record].flat()) {
        if (text !== undefined) counts.add(text);
        else if (outcome === 'ok') return done(new InputError("countWords: the pages need keep: ['text']"));
      }
      done();
    },
    flush(done) {
      for (const row of counts.ranked()) this.push(row);
      done();
    },
  });
  return Object.assign(stage, { columns: ['word', 'count'] });
}

export async function wordsTable(crawl: FinishedCrawl): Promise<Table> {
  const counts = new WordCounts();
  for await (const { text } of crawl.pages({ keep: ['text'] })) counts.add(text);
  return { columns: ['word', 'count'], batches: mapped(counts.ranked(), (row) => ({ ...row })) };
}
