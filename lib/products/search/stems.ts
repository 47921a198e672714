// The words of sections and questions, as `ask` compares them.
import { stemmer } from 'stemmer';
import { isUnspaced, termsOf } from './terms.js';

/** They frame a question. In other languages such words weigh little since most sections have them. */
const STOP_WORDS = new Set(
  `a about all already also an and any are as at be been but by can could did do does each for from had has have how i if in into is it
  its just many me more most much my now of on one only or other our out own same should so some such than that the their them then
  there these they this those to up very was way we were what when where which who why will with within would you your`.split(
    /\s+/,
  ),
);
const LONGEST_WORD = 40;
const REMEMBERED = 100_000;
const stems = new Map<string, string>();

function stemOf(term: string): string {
  if (stems.size > REMEMBERED) stems.clear();
  if (!stems.has(term)) stems.set(term, stemmer(term));
  return stems.get(term)!;
}

/** In their order. In a script without spaces, each two characters that stand together are a word. */
export function stemsOf(text: string): string[] {
  const terms = termsOf(text);
  return terms.flatMap((term, at) => {
    if (term.length > LONGEST_WORD || STOP_WORDS.has(term)) return [];
    if (!isUnspaced(term)) return stemOf(term);
    const next = terms[at + 1] ?? '';
    return isUnspaced(next) ? term + next : isUnspaced(terms[at - 1] ?? '') ? [] : term;
  });
}

/** How the index lists a stem that stands in a title or a heading. No stem starts with this sign. */
export const asHeading = (stem: string): string => `§${stem}`;
