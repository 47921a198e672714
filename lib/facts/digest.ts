import { sha256 } from '../sha256.js';
import type { Fact } from './fact.js';

/** Equal for pages with the same bytes. A state has the same hash in a column of its own. */
export const digest: Fact<string> = {
  tags: {},
  empty: '',
  collector: () => ({
    value: ({ body }) => sha256(body).toString('base64'),
  }),
};
