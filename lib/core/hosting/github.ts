import { CLOUDFLARE_PATH, type Hosting, usualRoute, withoutIndex } from './hosting.js';

/** GitHub Pages has no redirect rules, so a `_redirects` file does nothing there. */
export function github(): Hosting {
  return { rules: [], route: usualRoute, pathOf: withoutIndex, ownPaths: [CLOUDFLARE_PATH] };
}
