import { targetOf, withoutQuery } from '../url/names.js';

const MAX_URL_LENGTH = 4096;
const MAX_SEGMENTS = 32;
const MAX_REPEATS = 6;

/** Whether a URL looks like those that a site without end makes up. */
export function isTrap(url: string): boolean {
  if (url.length > MAX_URL_LENGTH) return true;
  const segments = withoutQuery(targetOf(url)).split('/').slice(1);
  if (segments.length <= MAX_REPEATS) return false;
  if (segments.at(-1) === '') segments.pop();
  if (segments.length > MAX_SEGMENTS) return true;
  return segments.sort().some((segment, at) => segment === segments[at + MAX_REPEATS]);
}
