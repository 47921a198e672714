import { InputError } from '../input-error.js';
import { type WarningOptions, warn } from '../options.js';
import { MAX_ROW_LINES, splitCells } from '../stream/cells.js';
import { detached } from '../stream/detached.js';
import { lineBatches, type TextInput, withSample } from '../stream/lines.js';
import { quoted } from '../url/printable.js';
import { type Digraph, digraph } from './digraph.js';
import { type EdgeLayout, edgeLayout, isBlankOrComment, SAMPLE_LINES } from './edge-layout.js';
import { IdList, Numbering } from './id-list.js';

/** The most entries that a JavaScript map holds. */
const MAX_NODES = 2 ** 24;

/** Reads `source,target` rows. A line that holds no edge is an error, since a lost edge changes every score. */
export async function readEdgeList(input: TextInput, options: WarningOptions): Promise<Digraph> {
  const nodes = new Numbering();
  const sources = new IdList();
  const targets = new IdList();
  let layout: EdgeLayout | undefined;
  let number = 0;
  let open: { text: string; number: number } | null = null;

  const refuse = (at: number, why: string): InputError => new InputError(`line ${at}: ${why}`);
  const idOf = (name: string): number => nodes.find(name) ?? addNode(name);
  function addNode(name: string): number {
    if (name.includes('\ufffd')) throw refuse(number, 'not UTF-8 text; save the file as CSV UTF-8');
    if (nodes.names.length === MAX_NODES) throw refuse(number, `more than the limit of ${MAX_NODES} nodes`);
    return nodes.add(detached(name));
  }

  for await (const lines of withSample(lineBatches(input), SAMPLE_LINES)) {
    layout ??= edgeLayout(lines.slice(0, SAMPLE_LINES));
    const { separator, source, target, header, skip } = layout;
    for (const line of lines) {
      number++;
      if (!open && isBlankOrComment(line)) continue;
      if (number <= skip) {
        if (number < skip || !header) warn(options, `line ${number}: skipped ${quoted(line)} as a title`);
        continue;
      }
      const text: string = open ? `${open.text}\n${line}` : line;
      const start: number = open?.number ?? number;
      const cells = splitCells(text, separator);
      open = cells ? null : { text, number: start };
      if (!cells) {
        if (number - start >= MAX_ROW_LINES) throw refuse(start, 'a quote is never closed');
        continue;
      }
      const [from, to] = [cells[source], cells[target]];
      if (!from || !to) throw refuse(start, `expected a source and a target; got ${quoted(text)}`);
      if (from === header?.[source] && to === header[target]) continue;
      sources.push(idOf(from));
      targets.push(idOf(to));
    }
  }
  if (open) throw refuse(open.number, 'a quote is never closed');

  const [from, to] = [sources.view(), targets.view()];
  return digraph(nodes.names, (visit) => from.forEach((source, at) => visit(source, to, at, at + 1)));
}
