import { isAsset } from '../../audit/reference-urls.js';
import { type Check, needsAudit } from './check.js';

export const brokenAsset: Check = {
  heading: 'Broken assets',
  advice: 'Put the file back, or correct the address that loads it.',
  lacks: needsAudit,
  ofOccurrence: ({ role, target }) => target?.verdict === 'broken' && isAsset(role) && target.cause,
};
