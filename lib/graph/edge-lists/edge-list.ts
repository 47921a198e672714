import { formatCount } from '../../core/format.js';
import { lineAt, lineBlocks } from '../../core/input/lines.js';
import { SAMPLE_LINES } from '../../core/input/table.js';
import type { TextInput } from '../../core/input/unpacked.js';
import type { RankOptions } from '../../core/options/options.js';
import type { EdgeFormat, EdgeSink } from './edge-format.js';
import { edgeTable } from './edge-table.js';
import { MATRIX_MARKET_BANNER, matrixMarket } from './matrix-market.js';

function formatOf(block: Buffer, sink: EdgeSink, isWeighted: boolean): EdgeFormat {
  const sample: string[] = [];
  for (let at = 0, line; at < block.length && sample.length < SAMPLE_LINES; sample.push(line))
    [line, at] = lineAt(block, at);
  return MATRIX_MARKET_BANNER.test(sample[0]!)
    ? matrixMarket(sample[0]!, sink, isWeighted)
    : edgeTable(sample, sink, isWeighted);
}

/** Reads a table of edges, or a Matrix Market file. `path: 'lines'` leaves out the reader of plain rows, to check it. */
export async function readEdgeList(
  input: TextInput,
  sink: EdgeSink,
  { weighted = false, onProgress }: RankOptions,
  path: 'plain' | 'lines' = 'plain',
): Promise<void> {
  let format: EdgeFormat | undefined;
  let number = 0;
  for await (const block of lineBlocks(input, () => number)) {
    format ??= formatOf(block, sink, weighted);
    for (let at = 0, line; at < block.length; ) {
      const plain = path === 'plain' && format.plainRows?.(number + 1);
      if (plain) {
        at = plain.read(block, at, number + 1);
        number += plain.count;
        if (at === block.length) break;
      }
      [line, at] = lineAt(block, at);
      format.read(line, ++number);
    }
    onProgress?.(`Reading: ${formatCount(number)} lines`);
  }
  format?.end();
}
