// What is wrong with the targets of links and assets.
import { isAsset } from '../../../frontier/checks/reference-urls.js';
import { type Check, isSignal, needsAudit } from './check.js';

export const brokenLink: Check = {
  heading: 'Broken links',
  advice: 'Correct the link, redirect the old address, or remove the link.',
  ofOccurrence: ({ role, target }) => target?.verdict === 'broken' && !isAsset(role) && !isSignal(role) && target.cause,
};

export const brokenAsset: Check = {
  heading: 'Broken assets',
  advice: 'Put the file back, or correct the address that loads it.',
  lacks: needsAudit,
  ofOccurrence: ({ role, target }) => target?.verdict === 'broken' && isAsset(role) && target.cause,
};

export const blockedLink: Check = {
  heading: 'Links that let no crawler in',
  advice: 'Open it in a browser to see whether it works.',
  ofOccurrence: ({ target }) => target?.verdict === 'blocked' && target.cause,
};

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

/** An image for other sites to show is not loaded by the page. */
export const mixedContent: Check = {
  heading: 'Mixed content',
  advice: 'Load it over https.',
  lacks: needsAudit,
  ofOccurrence: ({ referrer, role, url }) =>
    isAsset(role) &&
    role !== 'preview' &&
    referrer.url.startsWith('https:') &&
    url?.startsWith('http:') &&
    'it is loaded over http from https',
};

export const redirectLoop: Check = {
  heading: 'Redirect loops',
  advice: 'Find the redirect that leads back, and point it to a page.',
  ofOccurrence: ({ role, target }) => target?.verdict === 'loop' && !isSignal(role) && target.cause,
};

/** One redirect is how sites move pages. */
export const redirectChain: Check = {
  heading: 'Redirect chains',
  advice: 'Link straight to the last address.',
  ofOccurrence: ({ referrer, role, target }) =>
    target !== null &&
    target.hops.length > 1 &&
    target.verdict !== 'loop' &&
    referrer.url !== '' &&
    !isSignal(role) &&
    `it redirects to ${target.hops.join(', then to ')}`,
};
