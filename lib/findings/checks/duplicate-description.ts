import { type Check, needsAudit, repeated } from './check.js';

export const duplicateDescription: Check = {
  heading: 'Repeated descriptions',
  advice: 'Give each page a description of its own.',
  lacks: needsAudit,
  ofSite: repeated('description', (page) => page.facts!.description),
};
