import { counted } from '../../../../core/format.js';
import { beyond, type Check, needsAudit } from '../check.js';

const FEWEST_WORDS = 50;

export const thinPage: Check = {
  heading: 'Thin pages',
  advice: 'Say more, merge the page into another, or keep it out of the index.',
  lacks: needsAudit,
  ofSite: beyond(
    `the content has under ${FEWEST_WORDS} words`,
    ({ facts, isShell }) =>
      !isShell &&
      facts!.words < FEWEST_WORDS &&
      `the content has ${counted(facts!.words, 'word')}, and should have ${FEWEST_WORDS}`,
  ),
};
