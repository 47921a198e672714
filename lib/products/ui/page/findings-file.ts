import { cell } from '../../../core/csv-cell.js';
import type { FindingItem } from '../../report/catalog/findings.js';
import type { Slice } from '../../report/catalog/types.js';
import { el } from './dom.js';

const HEADER = 'kind,severity,page,target,detail,file,line\n';
/** Some browsers start to read the file only after the click has returned. */
const KEEP_MS = 60_000;

function lineOf({ kind, severity, row: [page, target, href, cause, , file, line] }: FindingItem): string {
  const cells = [kind, severity, page, target, href ? `${href}: ${cause}` : cause, file, line];
  return `${cells
    .map(cell)
    .map((text) => (/[",|\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text))
    .join()}\n`;
}

/** Saves these rows of `findings.csv`. The name says so if a report has cut some. */
export function saveFindings({ items, missing }: Slice<FindingItem>): void {
  const href = URL.createObjectURL(new Blob([HEADER, items.map(lineOf).join('')], { type: 'text/csv' }));
  el('a', { href, download: missing === 0 ? 'findings.csv' : 'findings-partial.csv' }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
