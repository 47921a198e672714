import { type Check, isSignal } from './check.js';

export const redirectLoop: Check = {
  heading: 'Redirect loops',
  ofOccurrence: ({ role, target }) => target?.verdict === 'loop' && !isSignal(role) && target.cause,
};
