import { type Check, repeated } from './check.js';

export const duplicateTitle: Check = {
  heading: 'Repeated titles',
  advice: 'Give each page a title of its own.',
  ofSite: repeated('title', (page) => page.title),
};
