import { withoutControls, withoutPasswords } from '../printable.js';

/** Titles, anchor texts and `rel` values are cut here, since an unclosed tag can make one of a whole page. */
const MAX_LABEL_LENGTH = 1000;

/** All that `oneLine` changes inside a text. Most have none of it. */
const UNTIDY = /[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]| {2}/;

/** Text on one line, with single spaces and no control characters. */
export function oneLine(text: string): string {
  if (!UNTIDY.test(text)) return text.trim();
  return withoutControls(text.replace(/[\t-\r\x85]/g, ' '))
    .replace(/ {2,}/g, ' ')
    .trim();
}

export function label(text: string): string {
  if (text === '') return text;
  const line = withoutPasswords(oneLine(text).slice(0, 2 * MAX_LABEL_LENGTH));
  return line.length > MAX_LABEL_LENGTH ? line.slice(0, MAX_LABEL_LENGTH).replace(/[\ud800-\udbff]$/, '') : line;
}
