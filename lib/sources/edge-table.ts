import { InputError } from '../input-error.js';
import { quoted } from '../printable.js';
import { MAX_ROW_LINES, splitCells } from './cells.js';
import type { EdgeFormat, EdgeSink } from './edge-format.js';
import { edgeLayout, isBlankOrComment, withoutAttributes } from './edge-layout.js';

/** Rows with a source and a target. A line that holds no edge is an error, since a lost edge changes every score. */
export function edgeTable(sample: readonly string[], sink: EdgeSink): EdgeFormat {
  const { separator, source, target, header, skip } = edgeLayout(sample);
  /** A row whose quoted cell goes on in the next line. */
  let open: { text: string; number: number } | null = null;
  let hasUnused = false;
  const neverClosed = (number: number): InputError => new InputError(`line ${number}: a quote is never closed`);

  /** Once, since it is most likely a weight. */
  function noteUnused(cells: string[]): void {
    const at = cells.findIndex(
      (cell, column) => cell !== '' && header?.[column] !== '' && column !== source && column !== target,
    );
    if (at < 0) return;
    hasUnused = true;
    const place = ['first', 'second', 'third', 'fourth'][at];
    const name = header?.[at] ? ` (${quoted(header[at])})` : '';
    sink.noteUnused(`${place ? `the ${place} column` : `column ${at + 1}`}${name} was`);
  }

  return {
    read(line, number) {
      if (!open && isBlankOrComment(line)) return;
      if (number <= skip) {
        if (number < skip || !header) sink.warn(`line ${number}: skipped ${quoted(line)} as a title`);
        return;
      }
      const text: string = open ? `${open.text}\n${line}` : withoutAttributes(line);
      const start: number = open?.number ?? number;
      if (!open && text.length < line.length && !line.trimEnd().endsWith('{}')) sink.noteUnused('the attributes were');
      const cells = splitCells(text, separator);
      open = cells ? null : { text, number: start };
      if (!cells) {
        if (number - start >= MAX_ROW_LINES) throw neverClosed(start);
        return;
      }
      const [from, to] = [cells[source], cells[target]];
      if (!from || !to) throw new InputError(`line ${start}: expected a source and a target; got ${quoted(text)}`);
      if (from === header?.[source] && to === header[target]) return;
      if (cells.length > 2 && !hasUnused) noteUnused(cells);
      sink.addEdge(from, to, number);
    },
    end() {
      if (open) throw neverClosed(open.number);
    },
  };
}
