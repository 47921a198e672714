import { isAsset } from '../../audit/reference-urls.js';
import { type Check, isSignal } from './check.js';

export const brokenLink: Check = {
  heading: 'Broken links',
  advice: 'Correct the link, redirect the old address, or remove the link.',
  ofOccurrence: ({ role, target }) => target?.verdict === 'broken' && !isAsset(role) && !isSignal(role) && target.cause,
};
