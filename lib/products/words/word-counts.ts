import { IdList } from '../../graph/storage/id-list.js';
import { NameBatch } from '../../graph/storage/name-batch.js';
import { NameTable } from '../../graph/storage/name-table.js';

export interface WordCount {
  word: string;
  count: number;
}

const BATCH_SIZE = 256;
const SPACE = 0x20;
/** A longer run, as in a language without spaces, hardly comes twice. */
const MAX_RUN_BYTES = 256;

/** Counts runs between white space, in lower case and less all but letters, marks and digits. */
export class WordCounts {
  /** Runs are counted as they are written, with no string for each. Only the distinct ones are made into words. */
  readonly #runs = new NameTable();
  readonly #runCounts = new IdList();
  readonly #batch = new NameBatch(BATCH_SIZE);
  readonly #ofLongRuns = new Map<string, number>();

  add(text: string): void {
    // The batch reads four bytes past a run.
    const bytes = Buffer.from(`${text}     `);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let start = 0, end; start < bytes.length - 5; start = end + 1) {
      for (end = start; bytes[end] !== SPACE; ) end++;
      if (end - start > MAX_RUN_BYTES) countWordsOf(bytes.toString('utf8', start, end), 1, this.#ofLongRuns);
      else this.#batch.push(view, start, end);
      if (this.#batch.count === BATCH_SIZE) this.#flush();
    }
  }

  /** By count, then the longer word, then the alphabet. A word that one of the patterns is found in is left out. */
  ranked(ignored: readonly RegExp[] = []): WordCount[] {
    this.#flush();
    const counts = new Map(this.#ofLongRuns);
    for (let id = 0; id < this.#runs.length; id++) countWordsOf(this.#runs.nameOf(id), this.#runCounts.at(id), counts);
    const words = [...counts].filter(([word]) => word !== '' && !ignored.some((pattern) => word.search(pattern) >= 0));
    words.sort(([a, countOfA], [b, countOfB]) => countOfB - countOfA || b.length - a.length || (a < b ? -1 : 1));
    return words.map(([word, count]) => ({ word, count }));
  }

  #flush(): void {
    const { ids, count } = this.#batch;
    this.#runs.number(this.#batch);
    for (let at = 0; at < count; at++) this.#runCounts.set(ids[at]!, this.#runCounts.at(ids[at]!) + 1);
    this.#batch.count = 0;
  }
}

function countWordsOf(run: string, times: number, counts: Map<string, number>): void {
  for (const word of run
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{Nd}\s]|\ufeff/gu, '')
    .split(/\s+/))
    counts.set(word, (counts.get(word) ?? 0) + times);
}
