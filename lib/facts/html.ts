import type { Fact } from './fact.js';

export const html: Fact<string> = {
  tags: {},
  empty: '',
  isTooLargeToStore: true,
  collector: () => ({ value: (page) => page.html() }),
};
