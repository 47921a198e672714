import { type Check, isSignal, needsAudit } from './check.js';

const MISSPELT_SCHEME = /^(?:h+t+p+s*|t+ps?|hh?t+s|htpps?|htps?)$/;

/** Schemes that we do not fetch, such as `tel:` or an application's own, are no fault. */
function faultIn(href: string): string | null {
  const [, written, rest = ''] = /^([a-z][a-z\d+.-]*):(.*)/is.exec(href) ?? [];
  const scheme = written?.toLowerCase();
  if (scheme === undefined) return /^[/\\]{2}/.test(href) ? 'it is no valid URL' : null;
  if (scheme === 'http' || scheme === 'https') return 'it is no valid URL';
  if (scheme === 'file' || (scheme.length === 1 && /^[/\\]/.test(rest)))
    return "it names a file on the author's machine";
  if (MISSPELT_SCHEME.test(scheme)) return `${scheme}: is neither http: nor https:`;
  if (scheme === 'tel') return rest === '' ? 'it has no number' : null;
  // A link to share a page has only a subject or a body.
  return scheme === 'mailto' && !/^\?.|@|%40/.test(rest) ? 'it has no mail address' : null;
}

export const malformedLink: Check = {
  heading: 'Malformed links',
  advice: 'Write the href as a valid URL.',
  lacks: needsAudit,
  ofOccurrence: ({ role, href, url }) => url === null && !isSignal(role) && faultIn(href.trim()),
};
