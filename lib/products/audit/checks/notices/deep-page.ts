import { beyond, type Check } from '../check.js';

const MOST_CLICKS = 4;

export const deepPage: Check = {
  heading: 'Deep pages',
  advice: 'Link to it from a page nearer to the start.',
  ofSite: beyond(
    `the page is over ${MOST_CLICKS} clicks from the start`,
    ({ depth }) =>
      depth! > MOST_CLICKS && `the page is ${depth} clicks from the start, and the limit is ${MOST_CLICKS}`,
  ),
};
