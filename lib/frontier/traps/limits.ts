import { targetOf, withoutQuery } from '../../core/url/names.js';

const MAX_URL_LENGTH = 4096;
const MAX_SEGMENTS = 32;
const MAX_REPEATS = 6;
/** A URL with fewer slashes cannot repeat a segment too often. The scheme has two, and each segment one. */
const FEWEST_SLASHES = MAX_REPEATS + 3;

/** The limit by which a URL looks like those that a site without end makes up, or null. */
export function trapIn(url: string): string | null {
  if (url.length > MAX_URL_LENGTH) return `longer than ${MAX_URL_LENGTH} characters`;
  for (let slashes = 0, at = -1; slashes < FEWEST_SLASHES; slashes++)
    if ((at = url.indexOf('/', at + 1)) < 0) return null;
  const segments = withoutQuery(targetOf(url)).split('/').slice(1);
  if (segments.at(-1) === '') segments.pop();
  if (segments.length > MAX_SEGMENTS) return `more than ${MAX_SEGMENTS} segments`;
  const isRepeated = (segment: string): boolean => segments.filter((it) => it === segment).length > MAX_REPEATS;
  const repeats = segments.slice(MAX_REPEATS).some(isRepeated);
  return repeats ? `one segment more than ${MAX_REPEATS} times` : null;
}
