import { type Check, isSignal } from './check.js';

export const redirectLoop: Check = {
  heading: 'Redirect loops',
  advice: 'Find the redirect that leads back, and point it to a page.',
  ofOccurrence: ({ role, target }) => target?.verdict === 'loop' && !isSignal(role) && target.cause,
};
