import { cell } from '../../../core/csv-cell.js';
import { SUGGESTION_COLUMNS } from '../../links/suggestion.js';
import type { FindingItem } from '../../report/catalog/findings.js';
import type { Slice, SuggestionItem } from '../../report/catalog/types.js';
import { el } from './dom.js';

/** Some browsers start to read the file only after the click has returned. */
const KEEP_MS = 60_000;

const quoted = (text: string): string => (/[",|\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

/** The name says so if a report has cut some rows. */
function save(name: string, { missing }: Slice<unknown>, rows: (string | number | null)[][]): void {
  const lines = rows.map((cells) => `${cells.map(cell).map(quoted).join()}\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: 'text/csv' }));
  el('a', { href, download: missing === 0 ? `${name}.csv` : `${name}-partial.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}

export function saveFindings(slice: Slice<FindingItem>): void {
  const rows = slice.items.map(({ kind, severity, row: [page, target, href, cause, , file, line] }) => [
    kind,
    severity,
    page,
    target,
    href ? `${href}: ${cause}` : cause,
    file,
    line,
  ]);
  save('findings', slice, ['kind severity page target detail file line'.split(' '), ...rows]);
}

export function saveSuggestions(slice: Slice<SuggestionItem>): void {
  save('suggestions', slice, [
    [...SUGGESTION_COLUMNS],
    ...slice.items.map((item) => SUGGESTION_COLUMNS.map((name) => item[name])),
  ]);
}
