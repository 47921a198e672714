import { type Check, missing, needsAudit } from './check.js';

export const missingH1: Check = {
  heading: 'Missing headings',
  advice: 'Give each page a main heading.',
  lacks: needsAudit,
  ofSite: missing('h1 with text', (page) => page.facts!.h1),
};
