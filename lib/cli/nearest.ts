import { requireNow } from '../package-files.js';

/** The known word that a misspelt one most likely means, whatever the letter case. */
export function nearest(word: string, known: readonly string[]): string {
  const { closest } = requireNow('fastest-levenshtein') as typeof import('fastest-levenshtein');
  const lower = known.map((other) => other.toLowerCase());
  return known[lower.indexOf(closest(word.slice(0, 64).toLowerCase(), lower))]!;
}
