import { isAsset } from '../../audit/reference-urls.js';
import { type Check, needsAudit } from './check.js';

/** An image for other sites to show is not loaded by the page. */
export const mixedContent: Check = {
  heading: 'Mixed content',
  advice: 'Load it over https.',
  lacks: needsAudit,
  ofOccurrence: ({ referrer, role, url }) =>
    isAsset(role) &&
    role !== 'preview' &&
    referrer.url.startsWith('https:') &&
    url?.startsWith('http:') &&
    'it is loaded over http from https',
};
