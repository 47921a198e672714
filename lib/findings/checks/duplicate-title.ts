import { type Check, repeated } from './check.js';

export const duplicateTitle: Check = {
  heading: 'Repeated titles',
  ofSite: repeated('title', (page) => page.title),
};
