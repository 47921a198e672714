import { beyond, type Check } from '../check.js';

/** Search results show about 60, and a site's name at the end may as well be cut. */
const MOST_CHARACTERS = 70;

export const longTitle: Check = {
  heading: 'Long titles',
  advice: 'Shorten the title, or put what matters first.',
  ofSite: beyond(
    `the title has over ${MOST_CHARACTERS} characters`,
    ({ title }) =>
      title.length > MOST_CHARACTERS && `the title has ${title.length} characters, and the limit is ${MOST_CHARACTERS}`,
  ),
};
