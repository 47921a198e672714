// A route is a fragment by which a script chooses what to show. When rendering, it is part of a page's URL.
import { withoutFragment, writtenRoute } from './names.js';
import { encodedFragment, type Resolve } from './resolve-link.js';

/** An href's route, with its `#`, as a URL holds it. Empty if there is none. */
export function routeOf(href: string): string {
  const written = writtenRoute(href);
  return written && `#${encodedFragment(written.slice(1))}`;
}

/** Resolves the links of a page with their routes. A link to a place on the page stays on the page's own route. */
export function keepingRoutes(resolve: Resolve, pageUrl: string): Resolve {
  return (href) => {
    const path = withoutFragment(href);
    const url = resolve(path);
    const route = routeOf(href);
    return route === '' && path === '' && url === withoutFragment(pageUrl) ? pageUrl : url && url + route;
  };
}
