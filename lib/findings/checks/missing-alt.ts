import { NO_ALT } from '../../facts/reference-list.js';
import { type Check, needsAudit } from './check.js';

export const missingAlt: Check = {
  heading: 'Images without alt text',
  advice: 'Describe the image in alt, or set alt="" if it is decoration.',
  lacks: needsAudit,
  ofOccurrence: ({ note }) => note === NO_ALT && 'the image has no alt attribute',
};
