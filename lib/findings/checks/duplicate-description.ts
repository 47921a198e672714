import { type Check, needsAudit, repeated } from './check.js';

export const duplicateDescription: Check = {
  heading: 'Repeated descriptions',
  lacks: needsAudit,
  ofSite: repeated('description', (page) => page.facts!.description),
};
