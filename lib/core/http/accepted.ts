import { isDeclaredHtml } from './classify.js';
import { mediaTypeOf } from './media-type.js';
import type { Accept, ResponseHeaders } from './messages.js';

/** What RFC 9110 lets us assume of a body that has no type. */
export const UNKNOWN_TYPE = 'application/octet-stream';

export function acceptsAny(accept: Accept | undefined): accept is Accept {
  return accept !== undefined && accept.length > 0;
}

/** Whether an answer that is no page is kept as a file. */
export function isAccepted(headers: ResponseHeaders, accept: Accept | undefined): boolean {
  if (!acceptsAny(accept) || isDeclaredHtml(headers)) return false;
  const type = mediaTypeOf(headers['content-type'])?.essence ?? UNKNOWN_TYPE;
  const names = [type, type.replace(/\/.*/, '/*'), '*/*'];
  return [accept].flat().some((name) => names.includes(name.toLowerCase()));
}
