import { slices } from '../../core/collections/lists.js';
import { isLineNumbers } from './code-blocks.js';
import {
  attribute,
  type Element,
  element,
  find,
  findAll,
  isElement,
  measure,
  named,
  type Node,
  roleOf,
} from './elements.js';

/** Spans are filled with empty cells, so a few bytes could ask for millions. */
const MAX_SPAN = 50;
const MAX_SPANNED_CELLS = 5000;
const MAX_COLUMNS = 200;

const isCell = named('td', 'th');
const rowsOf = (table: Element): Element[][] => findAll(table, named('tr')).map((row) => findAll(row, isCell));

/** A table of data has rows and columns of text, and nothing outside its cells. Any other only places its cells on the screen. */
export function isDataTable(table: Element): boolean {
  if (/presentation|none/.test(roleOf(table)) || find(table, (it) => it.name === 'td' && isLineNumbers(it)))
    return false;
  const rows = rowsOf(table);
  const inCells = [...rows.flat(), ...findAll(table, named('caption', 'td', 'th')).filter(named('caption'))];
  if (inCells.reduce((sum, cell) => sum + cell.length, 0) < table.length) return false;
  if (rows.some((cells) => cells.length > MAX_COLUMNS)) return false;
  if (rows.flat().some(named('th')) && !find(table, named('h1', 'h2'))) return true;
  return !find(table, named('table', 'pre', 'ul', 'h1', 'h2', 'h3')) && rows.some((cells) => cells.length > 1);
}

/** A cell holds one line, which `lineOf` writes. Markdown needs a header, so a table without one gets an empty one. */
export function tableText(table: Element, lineOf: (nodes: Node[]) => string): string {
  const rows = rowsOf(table).filter((cells) => cells.length > 0);
  const grid = rows.map((): string[] => []);
  let spare = MAX_SPANNED_CELLS;
  rows.forEach((cells, row) => {
    let column = 0;
    for (const cell of cells) {
      while (grid[row]![column] !== undefined) column++;
      const spans = ['colspan', 'rowspan'].map((name) =>
        Math.min(Math.max(Number.parseInt(attribute(cell, name) ?? '') || 1, 1), MAX_SPAN),
      );
      const [across, down] = (spare -= spans[0]! * spans[1]! - 1) < 0 ? [1, 1] : spans;
      for (const covered of grid.slice(row, row + down!))
        for (let at = 0; at < across!; at++) covered[column + at] ??= '';
      grid[row]![column] = lineOf([cell]).replaceAll('|', '\\|');
    }
  });
  if (!grid.some((cells) => cells.some(Boolean))) return '';
  const width = grid.reduce((widest, cells) => Math.max(widest, cells.length), 0);
  const hasHeader =
    rows[0]!.some(named('th')) && (rows[0]!.at(-1)!.name === 'th' || rows[0]![0]!.parent!.parent!.name === 'thead');
  const [header = [], ...body] = hasHeader || rows[0]![0]!.parent!.parent!.name === 'thead' ? grid : [[], ...grid];
  const line = (cells: string[], length: number): string =>
    `|${Array.from({ length }, (_, at) => (cells[at] ? ` ${cells[at]} |` : ' |')).join('')}`;
  return [line(header, width), `|${' - |'.repeat(width)}`, ...body.map((cells) => line(cells, cells.length))].join(
    '\n',
  );
}

/** A CSS grid that is named as a table, and starts with cells that are named as its header. Null for any other element. */
export function gridAsTable(grid: Element): Element | null {
  if (grid.name !== 'div' || !/(?<![a-z])table|Table/.test(grid.classes)) return null;
  const cells = grid.children.filter(isElement);
  const columns = cells.findIndex((cell) => !/header/i.test(cell.classes));
  if (columns < 2 || cells.length % columns !== 0) return null;
  const rows = [...slices(cells, columns)].map((row, at) =>
    element(
      'tr',
      row.map((cell) => element(at === 0 ? 'th' : 'td', cell.children)),
    ),
  );
  return measure(element('table', rows));
}
