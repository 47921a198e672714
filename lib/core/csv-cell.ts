// The browser compiles this file too, for the findings that it downloads.
import { withoutControls } from './printable.js';

const FORMULA_START = /^\s*[=+\-@]|^[\t\r]/;
const NUMBER = /^-\d+(?:\.\d+)?$/;

/** A value as text that a spreadsheet will not run. It is not quoted yet. */
export function cell(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (typeof value === 'number') return String(value);
  const written = typeof value === 'string' ? value : JSON.stringify(value);
  const text = /[^ -~]/.test(written) ? written.replace(/[^\t\n]+/g, withoutControls) : written;
  return FORMULA_START.test(text) && !NUMBER.test(text) ? `'${text}` : text;
}
