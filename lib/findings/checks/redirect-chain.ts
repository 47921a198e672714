import { type Check, isSignal } from './check.js';

/** One redirect is how sites move pages. */
export const redirectChain: Check = {
  heading: 'Redirect chains',
  advice: 'Link straight to the last address.',
  ofOccurrence: ({ referrer, role, target }) =>
    target !== null &&
    target.hops.length > 1 &&
    target.verdict !== 'loop' &&
    referrer.url !== '' &&
    !isSignal(role) &&
    `it redirects to ${target.hops.join(', then to ')}`,
};
