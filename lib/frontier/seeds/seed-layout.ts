import { InputError } from '../../core/input-error.js';
import { splitCells } from '../../core/input/cells.js';
import { likeliestMark, MARKS, SAMPLE_LINES } from '../../core/input/table.js';
import { type WarningOptions, warn } from '../../core/options/options.js';
import { parseSeed } from '../../core/url/seed.js';

/** How a seed list is laid out, as its first lines show. */
export interface SeedLayout {
  /** Null for one seed a line. */
  table: { separator: string; column: number } | null;
  /** The lines of title and header. */
  skip: number;
}

/** The headings that pick a column, the stronger first. */
const DECISIVE = [/^urls?$/i, /^domains?$/i];
const HEADING = /^(?:[a-z]+[ _-])?(?:url|uri|domain|site|website|host|hostname|link|address|seed|page)s?$/i;

function isBlankOrComment(line: string): boolean {
  // A spreadsheet's error, such as #N/A, starts a row and no comment.
  return /^[\s,;|"]*$|^\s*"?#(?!N\/A|[A-Z/0]+[!?])/.test(line);
}

/** A cell as a seed: without quotes or a trailing comment, and as written where the URL alone would lose something. */
function seedIn(cell = ''): string | null {
  const text = cell
    .split(/\s#(?:\s|$)/, 1)[0]!
    .trim()
    .replace(/^["'\u201c\u2018<](.*)["'\u201d\u2019>][,;]?$/, '$1')
    .trimStart();
  const seed = /[\t\ufffd]|\shttps?:\/\//i.test(text) ? null : parseSeed(text);
  return seed && (seed.fallbackUrl || seed.credentials || seed.route ? text : seed.url);
}

/** A quoted cell may go on in the next line, which takes nothing from the cells before it. */
function cellsOf(line: string, separator: string): string[] {
  return splitCells(line, separator) ?? splitCells(`${line}"`, separator) ?? [];
}

/** Whether a line is passed over. In a table, a `#` may also start the first cell of a row. */
export function isIgnored(line: string, { table }: SeedLayout): boolean {
  const isRow = table !== null && table.column > 0 && /^\s*"?#\d+"?[\t,;|]/.test(line);
  return !isRow && isBlankOrComment(line);
}

export function seedOnLine(line: string, { table }: SeedLayout): string | null {
  if (table) {
    const cells = cellsOf(line, table.separator);
    return seedIn(cells[cells.length === 1 ? 0 : table.column]);
  }
  const whole = seedIn(line);
  if (whole) return whole;
  const seeds = MARKS.flatMap((separator) => cellsOf(line, separator).flatMap((cell) => seedIn(cell) ?? []));
  return new Set(seeds).size === 1 ? seeds[0]! : null;
}

function holdsSeed(line: string): boolean {
  return (
    !isBlankOrComment(line.replace(/^#(?=\d+[\t,;|])/, '')) &&
    MARKS.some((separator) => cellsOf(line, separator).some(seedIn))
  );
}

/** One line is enough, unless it could be a URL as well as a row. */
export function showsLayout(lines: readonly string[]): boolean {
  const first = lines.findIndex(holdsSeed);
  if (first < 0) return false;
  return !(/[,;|]/.test(lines[first]!) && seedIn(lines[first])) || lines.slice(first + 1).some(holdsSeed);
}

export function seedLayout(lines: readonly string[], options: WarningOptions): SeedLayout {
  const first = Math.max(lines.findIndex(holdsSeed), 0);
  const start = lines.slice(0, first + SAMPLE_LINES);
  const sample = start.slice(first).filter(holdsSeed);
  const rowsBy = (separator: string): string[][] =>
    sample.map((line) => cellsOf(line, separator)).filter((cells) => cells.length > 1 && cells.some(seedIn));
  const separator = likeliestMark((mark) => rowsBy(mark).length);
  const rows = rowsBy(separator);

  // A title can look like a domain, so a known heading counts a little below the first seed too.
  const isTitle = cellsOf(start[first] ?? '', separator).filter(Boolean).length === 1;
  const isHeader = (line: string, at: number): boolean => {
    const cells = cellsOf(line, separator).filter((cell) => cell !== '');
    if (cells.some(seedIn) || /^\s*#\s/.test(line)) return false;
    if (cells.some((cell) => HEADING.test(cell))) return at < first || (at <= first + 2 && cells.length > 1 && isTitle);
    return at < first && cells.length > 1 && rows.length === sample.length;
  };
  const skip = start.findLastIndex(isHeader) + 1;
  const header = skip > 0 ? cellsOf(start[skip - 1]!, separator) : [];
  const list = { table: null, skip };
  if (rows.length === 0 || (header.length < 2 && rows.length * 2 <= sample.length)) return list;

  const share = (column: number): number => rows.filter((cells) => seedIn(cells[column])).length / rows.length;
  const found = [...rows[0]!.keys()].filter((column) => share(column) >= 0.5);
  const headed = DECISIVE.map((name) => header.findIndex((cell) => name.test(cell))).find(
    (at) => at >= 0 && share(at) > 0,
  );
  if (headed !== undefined) return { table: { separator, column: headed }, skip };

  // Without a header, `http://a.test/x,y` could be one URL or two cells.
  const couldBeWhole = header.length < 2 && sample.every((line) => !/[\s"]/.test(line.trim()) && seedIn(line));
  if (couldBeWhole && (rows.length < sample.length || rows.length === 1 || sample.some((line) => /[?=]/.test(line))))
    return list;
  if (couldBeWhole && found.length === 1 && !rows.every(([url]) => /(?:\/|\.[a-z]{2,5})$/i.test(url!))) {
    warn(options, `every line holds "${separator}" and is read as one URL; if they are columns, add a header with url`);
    return list;
  }
  if (found.length > 1) {
    const columns = found.map((column) => column + 1).join(' and ');
    throw new InputError(
      `line ${first + 1}: columns ${columns} hold URLs or domains; head the one to crawl url or domain`,
    );
  }
  return found.length === 0 ? list : { table: { separator, column: found[0]! }, skip };
}
