import { InputError } from '../input-error.js';
import { FINDING_KINDS } from '../options/finding-kinds.js';
import { quoted } from '../printable.js';
import { splitCells } from './cells.js';
import { lineBatches, textOf } from './lines.js';
import type { TextInput } from './unpacked.js';

const KEYS = ['kind', 'page', 'target'] as const;

type Listed = Record<(typeof KEYS)[number], string>;

/** A cell that could pass for a formula was written with a `'` before it, which a spreadsheet may keep or drop. */
function keyOf(finding: Listed): string {
  return KEYS.map((name) => finding[name].replace(/^'/, '').trim()).join('\n');
}

/** Reads an earlier `findings.csv`, and returns the function that says whether it lists a finding. */
export async function readBaseline(input: TextInput): Promise<(finding: Listed) => boolean> {
  const keys = new Set<string>();
  let layout: { separator: string; columns: number[] } | undefined;
  let number = 0;
  for await (const lines of lineBatches(textOf(input))) {
    for (const line of lines) {
      number++;
      if (/^(?:sep=.|[\s,;"]*)$/i.test(line)) continue;
      const separator = layout?.separator ?? /[,;\t]/.exec(line)?.[0] ?? ',';
      const cells = splitCells(line, separator);
      if (!cells) throw new InputError(`line ${number}: a quote is never closed`);
      if (!layout) {
        layout = { separator, columns: KEYS.map((key) => cells.findIndex((cell) => cell.toLowerCase() === key)) };
        if (layout.columns.includes(-1))
          throw new InputError(`expected a findings.csv, with the columns kind, page and target; got ${quoted(line)}`);
        continue;
      }
      const [written = '', page = '', target = ''] = layout.columns.map((column) => cells[column]);
      const kind = written.toLowerCase();
      if (kind !== 'kind' && !(FINDING_KINDS as readonly string[]).includes(kind))
        throw new InputError(`line ${number}: ${quoted(written)} is no kind of finding`);
      keys.add(keyOf({ kind, page, target }));
    }
  }
  if (!layout) throw new InputError('the file is empty; write one with --write findings');
  return (finding) => keys.has(keyOf(finding));
}
