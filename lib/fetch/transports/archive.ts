import type { Wrapper } from './wrapper.js';

/** In an import the archive gives every answer, so nothing reaches the network. */
export const withArchive: Wrapper = (next, options) => {
  const { archive } = options;
  return archive ? async (request) => ({ ...(await archive.answer(request)), isArchived: true }) : next;
};
