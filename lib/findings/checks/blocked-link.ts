import type { Check } from './check.js';

export const blockedLink: Check = {
  heading: 'Links that let no crawler in',
  advice: 'Open it in a browser to see whether it works.',
  ofOccurrence: ({ target }) => target?.verdict === 'blocked' && target.cause,
};
