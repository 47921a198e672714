import { cloudflare } from './cloudflare.js';
import { CLOUDFLARE_PATH, type Hosting, usualRoute, withoutIndex } from './hosting.js';
import { netlify, netlifyRedirects } from './netlify.js';
import { vercel } from './vercel.js';

/** GitHub Pages has no redirect rules, so a `_redirects` file does nothing there. */
function github(): Hosting {
  return { rules: [], route: usualRoute, pathOf: withoutIndex, ownPaths: [CLOUDFLARE_PATH] };
}

/** By their names in `--hosting`. Each gets the folder's path. */
export const HOSTINGS = { netlify, cloudflare, github, vercel } satisfies Record<string, (folder: string) => Hosting>;

export type HostingName = keyof typeof HOSTINGS;

/** Where the host is not known, a `_redirects` file is obeyed, and no host's own path is a fault. */
function anyHosting(folder: string): Hosting {
  const ownPaths = ['/.netlify/', '/_vercel/', CLOUDFLARE_PATH];
  return { ...netlifyRedirects(folder), route: usualRoute, pathOf: withoutIndex, ownPaths };
}

/** Reads the host's files, and throws if one of them is faulty. */
export function hostingOf(folder: string, name: HostingName | undefined): Hosting {
  return (name ? HOSTINGS[name] : anyHosting)(folder);
}
