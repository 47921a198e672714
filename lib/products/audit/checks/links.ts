// What is wrong with the targets of links and assets.
import { MAY_BE_PAGE } from '../../../core/facts/reference-list.js';
import { isAsset } from '../../../frontier/checks/reference-urls.js';
import { isPathRelative, type Occurrence } from '../occurrences.js';
import type { Site } from '../site.js';
import { type Check, isSignal, needsAudit } from './check.js';

function whyBroken({ referrer, base, href, target }: Occurrence, { folders }: Site): string | false {
  if (target?.verdict === 'broken') return target.cause;
  const isErrorPage = referrer.url.endsWith('/404') || referrer.url.endsWith('/404.html');
  if (!isErrorPage || !isPathRelative(href) || !folders.at(referrer.url)) return false;
  // Under a `base` element, a link does not depend on the page's URL.
  return base === referrer.url && 'it is relative, and a host serves 404.html at any depth';
}

export const brokenLink: Check = {
  heading: 'Broken links',
  advice: 'Correct the link, redirect the old address, or remove the link.',
  readsGoodLinks: true,
  ofOccurrence: (occurrence, site) =>
    !isAsset(occurrence.role) && !isSignal(occurrence.role) && whyBroken(occurrence, site),
};

export const brokenAsset: Check = {
  heading: 'Broken assets',
  advice: 'Put the file back, or correct the address that loads it.',
  lacks: needsAudit,
  ofOccurrence(occurrence, site) {
    const { role, note, url, target } = occurrence;
    if (!isAsset(role)) return null;
    const isPage = target?.isHtml && role !== 'frame' && note !== MAY_BE_PAGE && site.isInScope(url!);
    return isPage ? 'the server sends an HTML page in its place' : whyBroken(occurrence, site);
  },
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

/** A preview image is exempt: other sites show it, and the page does not load it. */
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

const isLocal = (url: string): boolean =>
  /^https?:\/\/(?:(?:[^/]*\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])[:/]/.test(url);

/** A folder counts as published, whatever URL it stands at here. */
export function isLocalLink({ referrer, url }: Occurrence, site: Site): boolean {
  if (url === null || !isLocal(url) || referrer.url === '' || site.isInScope(url)) return false;
  return !isLocal(referrer.url) || site.folders.at(referrer.url) !== undefined;
}

export const localLink: Check = {
  heading: 'Links to localhost',
  advice: 'Use the published address, or build the site with its real base URL.',
  ofOccurrence: (occurrence, site) => isLocalLink(occurrence, site) && "it leads to the visitor's own machine",
};
