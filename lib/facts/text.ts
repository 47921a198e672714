import type { Fact } from './fact.js';
import { oneLine } from './label.js';

/** The visible text, on one line. */
export const text: Fact<string> = {
  tags: {},
  readsText: true,
  empty: '',
  isTooLargeToStore: true,
  collector() {
    let all = '';
    return {
      text(piece, isInNoscript) {
        if (!isInNoscript) all += piece;
      },
      value: () => oneLine(all),
    };
  },
};
