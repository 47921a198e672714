import { acceptsAny } from '../../http/accepted.js';
import type { Wrapper } from './wrapper.js';

/** A request brings the frontier's `accept`, which a state may have given it. One without takes the fetcher's. */
export const withAccept: Wrapper = (next, { accept }) => {
  if (!acceptsAny(accept)) return next;
  return (request) => next(acceptsAny(request.accept) ? request : { ...request, accept });
};
