import { InputError } from '../../core/input-error.js';
import { isBlankOrComment, RowJoiner } from '../../core/input/cells.js';
import { quoted } from '../../core/printable.js';
import type { EdgeFormat, EdgeSink } from './edge-format.js';
import { edgeLayout, withoutAttributes } from './edge-layout.js';
import { PlainRows } from './plain-rows.js';
import { weightIn } from './weights.js';

/** As SNAP and KONECT head their files. KONECT's `bip` is undirected too, but numbers its two kinds of node apart. */
const SAYS_UNDIRECTED = /^\W*[#%]\s*(?:undirected|sym)\b/i;
const WEIGHT_ATTRIBUTE = /['"]weight['"]: ?(?:np\.\w{1,9}\()?([^,)}]{0,64})/;

/** Rows with a source and a target. A line that holds no edge is an error, since a lost edge changes every score. */
export function edgeTable(sample: readonly string[], sink: EdgeSink, isWeighted: boolean): EdgeFormat {
  const layout = edgeLayout(sample, isWeighted);
  const { separator, source, target, weight, header, skip } = layout;
  const firstEdge = sample.findIndex((line, at) => at >= skip && !isBlankOrComment(line));
  if (sample.slice(0, firstEdge < 0 ? undefined : firstEdge).some((line) => SAYS_UNDIRECTED.test(line)))
    sink.setUndirected();
  const plain = new PlainRows(layout, sink);
  const joiner = new RowJoiner();

  /** Warns of the first column that has a value and is not read, since it is most likely a weight. */
  function noteUnused(cells: string[]): void {
    const at = cells.findIndex(
      (cell, column) => cell !== '' && header?.[column] !== '' && ![source, target, weight].includes(column),
    );
    if (at < 0) return;
    plain.skipsUnused = true;
    const place = ['first', 'second', 'third', 'fourth'][at];
    const name = header?.[at] ? ` (${quoted(header[at])})` : '';
    sink.noteUnused(`${place ? `the ${place} column` : `column ${at + 1}`}${name} was`);
  }

  return {
    read(line, number) {
      if (!joiner.isOpen && isBlankOrComment(line)) return;
      if (number <= skip) {
        if (number < skip || !header) sink.warn(`line ${number}: skipped ${quoted(line)} as a title`);
        return;
      }
      const bare = joiner.isOpen ? line : withoutAttributes(line);
      const attributes = line.slice(bare.length + 1).trimEnd();
      if (attributes.length > '{}'.length && !isWeighted) sink.noteUnused('the attributes were');
      const cells = joiner.add(bare, number, separator);
      if (!cells) return;
      const { text, start } = joiner;
      const [from, to] = [cells[source], cells[target]];
      if (!from || !to) throw new InputError(`line ${start}: expected a source and a target; got ${quoted(text)}`);
      if (from === header?.[source] && to === header[target]) return;
      if (cells.length > 2 && !plain.skipsUnused) noteUnused(cells);
      // To networkx, an edge without that attribute weighs 1.
      const written = attributes === '' ? cells[weight] : (WEIGHT_ATTRIBUTE.exec(attributes)?.[1] ?? '1');
      sink.addEdge(from, to, number, isWeighted ? weightIn(written, start) : 1);
    },
    plainRows: (number) => (!joiner.isOpen && number > skip ? plain : null),
    end: () => joiner.end(),
  };
}
