import type { Check } from './check.js';

export const blockedLink: Check = {
  heading: 'Links that let no crawler in',
  ofOccurrence: ({ target }) => target?.verdict === 'blocked' && target.cause,
};
