import { type Check, missing } from './check.js';

export const missingTitle: Check = {
  heading: 'Missing titles',
  ofSite: missing('title', (page) => page.title),
};
