/** A quoted cell may hold line breaks, but this many mean that its closing quote is missing. */
export const MAX_ROW_LINES = 100;

/**
 * Splits one record of a CSV-like file into trimmed cells. Null means that a quoted cell is still open.
 * A space as the separator stands for any run of white space.
 *
 * fast-csv's parser needs the separator before the first line and cannot say which line it failed on.
 */
export function splitCells(record: string, separator: string): string[] | null {
  const text = separator === ' ' ? record.trim().replace(/\s+/g, ' ') : record;
  const cells: string[] = [];
  for (let start = 0; start <= text.length; ) {
    let end = endOfCell(text, separator, start);
    let cell = text.slice(start, end).trim();
    if (cell.startsWith('"')) {
      const open = text.indexOf('"', start);
      let close = text.indexOf('"', open + 1);
      while (close >= 0 && text[close + 1] === '"') close = text.indexOf('"', close + 2);
      if (close < 0) return null;
      end = endOfCell(text, separator, close);
      cell = (text.slice(open + 1, close).replaceAll('""', '"') + text.slice(close + 1, end)).trim();
    }
    cells.push(cell);
    start = end + 1;
  }
  return cells;
}

function endOfCell(text: string, separator: string, from: number): number {
  const end = text.indexOf(separator, from);
  return end < 0 ? text.length : end;
}
