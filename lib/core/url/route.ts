// A route is a fragment by which a script chooses what to show. When rendering, it is part of a page's URL.
import { encodedFragment, type Resolve, withoutFragment } from './resolve-link.js';

/** A second `#` names a place on the route's page. `#!` alone is a common way to write a link that does nothing. */
const ROUTE = /^[^#]*(#(?:\/|![^#\s])[^#]*)/;

/** With its `#`, as it is written. Empty if there is none. */
export function writtenRoute(href: string): string {
  return ROUTE.exec(href)?.[1] ?? '';
}

/** The same, as a URL holds it. */
export function routeOf(href: string): string {
  const written = writtenRoute(href);
  return written && `#${encodedFragment(written.slice(1))}`;
}

/** An href less what names a place on its page. */
export function withoutAnchor(href: string): string {
  return withoutFragment(href) + writtenRoute(href);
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
