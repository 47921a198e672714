import { beyond, type Check, needsAudit } from '../check.js';

const MOST_CHARACTERS = 160;

export const longDescription: Check = {
  heading: 'Long descriptions',
  advice: 'Shorten the description, since search results cut it off.',
  lacks: needsAudit,
  ofSite: beyond(`the description has over ${MOST_CHARACTERS} characters`, ({ facts }) => {
    const { length } = facts!.description;
    return length > MOST_CHARACTERS && `the description has ${length} characters, and the limit is ${MOST_CHARACTERS}`;
  }),
};
