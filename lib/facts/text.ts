import type { Fact } from './fact.js';
import { oneLine } from './label.js';

/** The visible text, on one line. */
export const text: Fact<string> = {
  tags: {},
  empty: '',
  isTooLargeToStore: true,
  collector() {
    let all = '';
    return {
      isListening: true,
      text(piece, isInNoscript) {
        if (!isInNoscript) all += piece;
      },
      value: () => oneLine(all),
    };
  },
};
