import { beyond, type Check, needsAudit } from '../check.js';

export const severalH1: Check = {
  heading: 'Several main headings',
  advice: 'Keep one h1, and make the others h2.',
  lacks: needsAudit,
  ofSite: beyond(
    'the page has more than one h1',
    ({ h1Count }) => h1Count > 1 && `the page has ${h1Count} h1 headings, and the limit is 1`,
  ),
};
