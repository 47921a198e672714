import { type Check, missing, needsAudit } from './check.js';

export const missingDescription: Check = {
  heading: 'Missing descriptions',
  advice: 'Add a meta description, which search engines show under the title.',
  lacks: needsAudit,
  ofSite: missing('description', (page) => page.facts!.description),
};
