// Most rows of an edge list hold nothing to interpret. They go from the bytes of the file to the table of names without
// becoming strings. Any other row is left to `edgeTable`, and a property test holds the two to equal results.
import { isAscii, isUtf8 } from 'node:buffer';
import { LINE_FEED, RETURN } from '../../core/input/lines.js';
import { NameBatch } from '../storage/name-batch.js';
import type { EdgeSink } from './edge-format.js';
import type { EdgeLayout } from './edge-layout.js';
import { parseWeight } from './weights.js';

const BATCH_ROWS = 256;
const [SPACE, BANG, QUOTE, HASH, PERCENT, CLOSING_BRACE] = [0x20, 0x21, 0x22, 0x23, 0x25, 0x7d];
const REPLACEMENT = Buffer.from('\ufffd');
/** The first bytes of what `trim` takes for white space, and of what an empty row may hold. */
const MAY_BE_BLANK = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number([SPACE, 0x2c, 0x3b, 0x7c, 0xc2, 0xe1, 0xe2, 0xe3, 0xef].includes(byte)),
);

/** The next byte that is the separator, a quote, a space, a `!` or a control. It looks at four at a time. */
function nextStop(view: DataView, from: number, separators: number): number {
  for (let at = from; ; at += 4) {
    const word = view.getInt32(at, true);
    const other = word ^ separators;
    const isHigh = ((word & 0x7f7f7f7f) + 0x5d5d5d5d) | word;
    const isOther = ((other & 0x7f7f7f7f) + 0x7f7f7f7f) | other;
    const stops = ~(isHigh & isOther) & 0x80808080;
    if (stops !== 0) return at + ((31 - Math.clz32(stops & -stops)) >> 3);
  }
}

function mayNeedTrimming(block: Buffer, start: number, end: number): boolean {
  let last = end - 1;
  while (last > start && (block[last]! & 0xc0) === 0x80) last--;
  return (MAY_BE_BLANK[block[start]!]! | MAY_BE_BLANK[block[last]!]!) === 1;
}

export class PlainRows {
  /** Until it is set, a row with a column that is not used is not plain, so that the user hears of it. */
  skipsUnused = false;
  /** How many rows the last `read` took. */
  count = 0;
  readonly #layout: EdgeLayout;
  readonly #sink: EdgeSink;
  readonly #separator: number;
  readonly #heading: Buffer | null;
  readonly #names = new NameBatch(2 * BATCH_ROWS);
  readonly #weights = new Float64Array(BATCH_ROWS).fill(1);
  #block: Buffer = Buffer.alloc(0);
  #view: DataView = new DataView(new ArrayBuffer(0));
  #isReadable = false;

  constructor(layout: EdgeLayout, sink: EdgeSink) {
    this.#layout = layout;
    this.#sink = sink;
    this.#separator = layout.separator.charCodeAt(0);
    this.#heading = layout.header && Buffer.from(layout.header[layout.source] ?? '');
  }

  /** Takes the plain rows from `start` on, the first of which is line `number`. Returns where they end. */
  read(block: Buffer, start: number, number: number): number {
    if (block !== this.#block) {
      this.#block = block;
      this.#view = new DataView(block.buffer, block.byteOffset);
      // Where spaces separate, so do those beyond ASCII.
      this.#isReadable = isAscii(block) || (this.#separator !== SPACE && isUtf8(block) && !block.includes(REPLACEMENT));
    }
    const names = this.#names;
    let at = start;
    this.count = 0;
    if (!this.#isReadable) return at;
    do {
      names.count = 0;
      for (let next; names.count < 2 * BATCH_ROWS && at < block.length && (next = this.#readRow(at)) > 0; ) at = next;
      if (names.count > 0) this.#sink.addEdges(names, this.#weights, number + this.count);
      this.count += names.count / 2;
    } while (names.count === 2 * BATCH_ROWS);
    return at;
  }

  /** Returns where the next row starts, or 0 if this one is not plain. */
  #readRow(rowStart: number): number {
    const block = this.#block;
    const view = this.#view;
    const separator = this.#separator;
    const { source, target, weight } = this.#layout;
    if (block[rowStart] === HASH || block[rowStart] === PERCENT) return 0;
    let sourceStart = 0;
    let sourceEnd = 0;
    let targetStart = 0;
    let targetEnd = 0;
    let column = 0;
    let at = rowStart - 1;
    do {
      const isQuoted = block[at + 1] === QUOTE;
      const start = at + (isQuoted ? 2 : 1);
      at = nextStop(view, start, separator * 0x01010101);
      while (block[at] === BANG || (block[at] === SPACE && separator !== SPACE))
        at = nextStop(view, at + 1, separator * 0x01010101);
      const end = at;
      if (isQuoted && block[at++] !== QUOTE) return 0;
      if (start === end || mayNeedTrimming(block, start, end)) return 0;
      if (column === source) {
        sourceStart = start;
        sourceEnd = end;
      } else if (column === target) {
        targetStart = start;
        targetEnd = end;
      } else if (column === weight) {
        const value = parseWeight(block.toString('latin1', start, end));
        if (value === null) return 0;
        this.#weights[this.#names.count / 2] = value;
      } else if (!this.skipsUnused) return 0;
      column++;
    } while (block[at] === separator);

    if ((block[at] !== LINE_FEED && block[at] !== RETURN) || block[at - 1] === CLOSING_BRACE) return 0;
    if (sourceEnd === 0 || targetEnd === 0 || column <= weight || this.#isHeading(sourceStart, sourceEnd)) return 0;
    this.#names.push(view, sourceStart, sourceEnd);
    this.#names.push(view, targetStart, targetEnd);
    return at + (block[at] === RETURN && block[at + 1] === LINE_FEED ? 2 : 1);
  }

  #isHeading(start: number, end: number): boolean {
    const heading = this.#heading;
    return (
      heading?.length === end - start &&
      heading[0] === this.#block[start] &&
      heading.compare(this.#block, start, end) === 0
    );
  }
}
