import { type Check, missing, needsAudit } from './check.js';

export const missingDescription: Check = {
  heading: 'Missing descriptions',
  lacks: needsAudit,
  ofSite: missing('description', (page) => page.facts!.description),
};
