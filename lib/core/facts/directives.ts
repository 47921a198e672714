/** Whether a `rel` value says that the author does not vouch for the link. */
export function isUnendorsed(rel: string): boolean {
  return /(?:^|[\s,])(?:nofollow|ugc|sponsored)(?:[\s,]|$)/i.test(rel);
}

/** Reads a robots meta tag or an `X-Robots-Tag`. What follows the name of a particular agent is not for us. */
function holds(directives: string, pattern: RegExp): boolean {
  const general = directives.split(/(?:^|,)\s*(?!max-|unavailable_after)[\w-]+\s*:/i, 1)[0]!;
  return general.split(/[,;]/).some((directive) => !directive.includes(':') && pattern.test(directive));
}

export function forbidsFollowing(directives: string): boolean {
  return holds(directives, /\b(?:nofollow|none)\b/i);
}

/** What is said to Google counts too, since being indexed mostly means being indexed there. */
export function forbidsIndexing(directives: string): boolean {
  return directives.split(/(?:^|,)\s*googlebot\s*:/i).some((part) => holds(part, /\b(?:noindex|none)\b/i));
}
