import { type Check, missing } from './check.js';

export const missingTitle: Check = {
  heading: 'Missing titles',
  advice: 'Give each page a title that says what it is.',
  ofSite: missing('title', (page) => page.title),
};
