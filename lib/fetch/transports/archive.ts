import { archiveOf } from '../../http/archive.js';
import type { Wrapper } from './wrapper.js';

/** In an import the archive gives every answer, so nothing reaches the network. */
export const withArchive: Wrapper = (next, options) => {
  const archive = archiveOf(options);
  return archive ? async (request) => ({ ...(await archive.answer(request)), isArchived: true }) : next;
};
