import { beyond, type Check } from '../check.js';

/** On a smaller site, one link is all that most pages can have. */
const FEWEST_PAGES = 20;

/** A page that nothing links to is an orphan. */
export const fewInlinks: Check = {
  heading: 'Pages with one link to them',
  advice: 'Link to it from related pages.',
  lacks: ({ isWhole }) => !isWhole && 'a whole crawl',
  ofSite: beyond(
    'only one page links to it',
    ({ inlinks, depth }, { pages }) =>
      pages.length >= FEWEST_PAGES && inlinks === 1 && depth !== 0 && 'only 1 page links to it, and 2 or more should',
  ),
};
