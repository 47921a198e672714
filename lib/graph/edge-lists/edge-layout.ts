import { InputError } from '../../core/input-error.js';
import { splitCells, isBlankOrComment } from '../../core/input/cells.js';
import { filledCells, headedLayout, type Layout, likeliestMark } from '../../core/input/table.js';

/** How an edge list is laid out, as its first lines show. */
export interface EdgeLayout extends Omit<Layout, 'columns'> {
  source: number;
  target: number;
  /** -1 where no column is read as one. */
  weight: number;
}

const SUFFIX = '(?:[ _-]?(?:url|id|node|page|domain)){0,2}';
const SOURCE = new RegExp(`^(?:(?:source|src|from|origin)${SUFFIX}|node[ _]?1)$`, 'i');
const TARGET = new RegExp(`^(?:(?:target|dst|dest|destination|to)${SUFFIX}|node[ _]?2)$`, 'i');

/** networkx writes an edge's attributes after it as a dictionary, whose commas separate nothing. */
export function withoutAttributes(line: string): string {
  const start = line.trimEnd().endsWith('}') ? line.search(/[\t ,;|]\{(?:['"}]|\d+:)/) : -1;
  return start < 0 ? line : line.slice(0, start);
}

/** The column headed `weight`, or else the third of the table. */
function weightColumn({ columns: [source = 0, target = 0], header }: Layout): number {
  const headed = header?.findIndex((cell) => /^weights?$/i.test(cell)) ?? -1;
  if (headed >= 0) return headed;
  if (Math.abs(source - target) === 1) return Math.max(source, target) + 1;
  throw new InputError('cannot tell which column holds the weights; head it weight');
}

export function edgeLayout(sample: readonly string[], isWeighted: boolean): EdgeLayout {
  const lines = sample.map((line) => (isBlankOrComment(line) ? '' : withoutAttributes(line)));
  const layout = headedLayout(lines, endColumns) ?? layoutWithoutKnownHeader(lines);
  const [source = 0, target = 0] = layout.columns;
  return { ...layout, source, target, weight: isWeighted ? weightColumn(layout) : -1 };
}

/** The columns of a header's source and target, or -1. Any word may follow both, as in `SOURCE_SUBREDDIT`, `TARGET_SUBREDDIT`. */
export function endColumns(header: readonly string[]): [source: number, target: number] {
  const columnsIn = (cells: readonly string[]): [number, number] => [
    cells.findIndex((cell) => SOURCE.test(cell)),
    cells.findIndex((cell) => TARGET.test(cell)),
  ];
  const suffixes = header.flatMap((cell) => /[ _-][a-z]+$/i.exec(cell) ?? []);
  const without = (suffix: string): string[] =>
    header.map((cell) => (cell.endsWith(suffix) ? cell.slice(0, -suffix.length) : ''));
  return [header, ...suffixes.map(without)].map(columnsIn).find((columns) => !columns.includes(-1)) ?? [-1, -1];
}

function layoutWithoutKnownHeader(lines: string[]): Layout {
  const splits = (separator: string): number => lines.filter((line) => filledCells(line, separator).length > 1).length;
  const mark = likeliestMark(splits);
  const separator = splits(mark) * 2 >= splits(' ') ? mark : ' ';
  const first = Math.max(
    lines.findIndex((line) => filledCells(line, separator).length > 1),
    0,
  );
  const rows = lines.slice(first).flatMap((line) => (line === '' ? [] : [splitCells(line, separator) ?? []]));
  // Spreadsheets keep the empty columns to the left of a table, and the odd note in them.
  const isUsed = (column: number): boolean => rows.filter((cells) => cells[column]).length * 2 >= rows.length;
  // pandas and R head their column of row numbers with nothing.
  const isNumbered =
    rows.length > 1 &&
    rows[0]![0] === '' &&
    rows.slice(1).every((cells) => cells.length > 2 && /^\d+$/.test(cells[0]!));
  const source = isNumbered ? 1 : Math.max(rows[0]?.findIndex((_, column) => isUsed(column)) ?? 0, 0);
  const pairs = rows.map((cells) => cells.slice(source, source + 2));
  const hasHeader =
    isNumbered || (pairs.length > 1 && pairs.slice(1).flat().every(isIdLike) && !pairs[0]!.some(isIdLike));
  if (hasHeader && filledCells(lines[first]!, separator).length > 3) {
    throw new InputError(`line ${first + 1}: cannot tell which columns hold the edges; head them source and target`);
  }
  const header = hasHeader ? rows[0]! : null;
  return { separator, columns: [source, source + 1], header, skip: first + (hasHeader ? 1 : 0) };
}

/** A number, a domain or a URL, as no column heading is. */
function isIdLike(cell: string): boolean {
  return /^-?\d+$/.test(cell) || (/[./]/.test(cell) && !/\s/.test(cell));
}
