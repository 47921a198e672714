import type { Fact } from './fact.js';
import { label } from './label.js';

export const title: Fact<string> = {
  tags: { title: true },
  empty: '',
  collector() {
    let first: string | undefined;
    return {
      rawText(text, { isInNoscript }) {
        if (!isInNoscript) first ??= label(text);
      },
      value: () => first ?? '',
    };
  },
};
