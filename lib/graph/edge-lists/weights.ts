import { InputError } from '../../core/input-error.js';
import { parseNumber } from '../../core/options/units.js';
import { quoted } from '../../core/printable.js';
import { isWeight } from '../edge-store.js';

/** One and a half in some countries, and fifteen hundred in others. */
const AMBIGUOUS = /^[1-9]\d{0,2},\d{3}$/;

/** Digits in threes, as in `1,200.25`, `1.200,25` or `1 200`. A lone point or comma marks the decimals instead. */
const GROUPED = /^[1-9]\d{0,2}([., '’\u00a0\u202f])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/;

/** Null unless it is a number of 0 or more, with a point or a comma before its decimals. */
export function parseWeight(text: string): number | null {
  const mark = GROUPED.exec(text)?.[1];
  const isGrouped = mark !== undefined && !/^\d+[.,]\d+$/.test(text);
  const value = parseNumber(
    AMBIGUOUS.test(text) ? '' : (isGrouped ? text.replaceAll(mark, '') : text).replace(',', '.'),
  );
  return isWeight(value) ? value : null;
}

export function weightIn(text: string | undefined, line: number): number {
  const value = parseWeight(text ?? '');
  if (value !== null) return value;
  if (AMBIGUOUS.test(text ?? ''))
    throw new InputError(
      `line ${line}: the comma in ${quoted(text!)} may mark decimals or thousands; write it without one`,
    );
  throw new InputError(`line ${line}: expected a weight of 0 or more; got ${text ? quoted(text) : 'none'}`);
}
