import { closest } from 'fastest-levenshtein';

/** The known word that a misspelt one most likely means, whatever the letter case. */
export function nearest(word: string, known: readonly string[]): string {
  const lower = known.map((other) => other.toLowerCase());
  return known[lower.indexOf(closest(word.slice(0, 64).toLowerCase(), lower))]!;
}
