// The index sees folded text only, and splits it at ASCII characters other than letters and digits.

/** Scripts that are written without spaces. Each character is a term, so a query matches wherever it stands whole. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/gu;
/** Letters that no decomposition takes to their plain form. */
const PLAIN_FORMS: Record<string, string> = { ς: 'σ', ß: 'ss', ø: 'o', ł: 'l', đ: 'd', ı: 'i', æ: 'ae', œ: 'oe' };
const HAS_PLAIN_FORM = new RegExp(`[${Object.keys(PLAIN_FORMS).join('')}]`, 'g');
const TERM = 'a-z0-9\\x80-\\uffff';

function foldedRun(run: string): string {
  return run
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f\u00ad]/g, '')
    .replace(HAS_PLAIN_FORM, (letter) => PLAIN_FORMS[letter]!)
    .replace(/[^\p{L}\p{M}\p{N}]/gu, ' ')
    .replace(UNSPACED, ' $& ');
}

/** Text without case or accents. */
export function folded(text: string): string {
  return text.replace(/[^\0-\x7f]+/g, foldedRun).toLowerCase();
}

/** The terms of a word or phrase. They hold no character that means anything to FTS5 or to a pattern. */
export function termsOf(text: string): string[] {
  return folded(text).match(new RegExp(`[${TERM}]+`, 'g')) ?? [];
}

/** Finds the terms, one after the other, in folded text. */
export function phrasePattern(terms: readonly string[]): RegExp {
  return new RegExp(`(?<![${TERM}])${terms.join(`[^${TERM}]+`)}(?![${TERM}])`, 'g');
}

export function isUnspaced(term: string): boolean {
  return term >= '\u0e00' && term.search(UNSPACED) === 0;
}
