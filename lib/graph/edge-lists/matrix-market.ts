import { InputError } from '../../core/input-error.js';
import { quoted } from '../../core/printable.js';
import type { EdgeFormat, EdgeSink } from './edge-format.js';
import { weightIn } from './weights.js';

export const MATRIX_MARKET_BANNER = /^\s*%%?MatrixMarket\s/i;

/** A sparse matrix, in which the entry at row i and column j is an edge from i to j. Every row is a node. */
export function matrixMarket(banner: string, sink: EdgeSink, isWeighted: boolean): EdgeFormat {
  const [, , layout, field, symmetry = 'general'] = banner.trim().toLowerCase().split(/\s+/);
  if (layout !== 'coordinate') throw new InputError('line 1: only a Matrix Market file of coordinates is an edge list');
  if (isWeighted && (field === 'complex' || symmetry === 'skew-symmetric'))
    throw new InputError('line 1: the values of such a matrix are no weights');
  if (symmetry !== 'general') sink.setUndirected();
  let size: { nodes: number; entries: number } | undefined;
  let entries = 0;
  return {
    read(line, number) {
      if (/^\s*(?:%|$)/.test(line)) return;
      const cells = line.trim().split(/\s+/);
      const [row = 0, column = 0, count] = cells.map(Number);
      const isWithin = (most: number): boolean =>
        [row, column].every((it) => Number.isInteger(it) && it >= 1 && it <= most);
      if (!size) {
        if (!isWithin(Infinity) || !Number.isInteger(count) || row !== column)
          throw new InputError(`line ${number}: expected the size of a square matrix; got ${quoted(line)}`);
        size = { nodes: row, entries: count! };
        return sink.addNumberedNodes(row, number);
      }
      if (!isWithin(size.nodes))
        throw new InputError(`line ${number}: expected two numbers from 1 to ${size.nodes}; got ${quoted(line)}`);
      entries++;
      if (cells.length > 2 && !isWeighted) sink.noteUnused('the values were');
      const weight = isWeighted && field !== 'pattern' ? weightIn(cells[2], number) : 1;
      sink.addEdge(String(row), String(column), number, weight);
    },
    end() {
      if (size && entries !== size.entries)
        throw new InputError(`the size line announces ${size.entries} entries, and the file has ${entries}`);
    },
  };
}
