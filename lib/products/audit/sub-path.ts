// A folder that is published under a path holds only a part of its origin.
import { originOf, targetOf } from '../../core/url/names.js';
import type { Site } from './site.js';
import type { Target } from './targets.js';

/** What a URL beside such a folder would be with the folder's path before its own, if the folder has that. */
export function withSubPath(url: string, { folders }: Site): string | null {
  const folder = folders.at(url) ? undefined : folders.all.find(({ base }) => originOf(base) === originOf(url));
  // A link to the root may well mean the site around the folder.
  const meant = folder && targetOf(url) !== '/' && folder.base + targetOf(url).slice(1);
  if (!meant) return null;
  const found = folder.find(meant);
  return found.kind === 'file' || (found.kind === 'redirect' && found.status !== 200) ? meant : null;
}

/** Judges an unrequested URL on the folder's origin but outside its path. It is broken if it only lacks that path, unless the href names the host. */
export function besideSubPath(href: string, url: string, target: Target, site: Site): Target {
  if (target.verdict !== 'left out' && target.verdict !== 'unchecked') return target;
  const folder = site.folders.at(url)
    ? undefined
    : site.folders.all.find(({ base }) => originOf(base) === originOf(url));
  if (!folder || /^\/(?:cdn-cgi|_vercel|\.netlify)\//.test(targetOf(url))) return target;
  const path = targetOf(folder.base);
  if (!/^\s*(?:https?:|\/\/)/i.test(href) && withSubPath(url, site))
    return {
      ...target,
      verdict: 'broken',
      code: '',
      cause: `it leaves out ${path}, under which the site is published`,
    };
  return target.verdict === 'unchecked'
    ? target
    : { ...target, verdict: 'unchecked', cause: `it is outside ${path}, so the folder cannot show it` };
}
