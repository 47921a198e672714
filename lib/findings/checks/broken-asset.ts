import { isAsset } from '../../audit/reference-urls.js';
import { type Check, needsAudit } from './check.js';

export const brokenAsset: Check = {
  heading: 'Broken assets',
  lacks: needsAudit,
  ofOccurrence: ({ role, target }) => target?.verdict === 'broken' && isAsset(role) && target.cause,
};
