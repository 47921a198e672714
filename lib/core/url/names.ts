// These read URLs in the form that `resolveLink` gives: http or https, serialised, without credentials. A route may follow.
// The browser compiles this file too, so it imports nothing.

/** The host name, with the port when it is not the scheme's default. */
export function hostOf(url: string): string {
  const start = url.indexOf('//') + 2;
  return url.slice(start, url.indexOf('/', start));
}

export function originOf(url: string): string {
  return url.slice(0, url.indexOf('/', 8));
}

/** The path and the query. */
export function targetOf(url: string): string {
  return url.slice(url.indexOf('/', 8));
}

export function domainOfHost(host: string): string {
  return host.startsWith('www.') ? host.slice(4) : host;
}

export function domainOf(url: string): string {
  return domainOfHost(hostOf(url));
}

export function withoutPort(host: string): string {
  return host.replace(/:\d+$/, '');
}

/** Up to the end of the path, so also without a route. */
export function withoutQuery(url: string): string {
  const end = url.search(/[?#]/);
  return end < 0 ? url : url.slice(0, end);
}

/** The URL up to the last slash of its path. */
export function folderOf(url: string): string {
  return url.slice(0, withoutQuery(url).lastIndexOf('/') + 1);
}

/** The root is its own parent. */
export function parentFolder(folder: string): string {
  return folder.indexOf('/', 8) === folder.length - 1 ? folder : folderOf(folder.slice(0, -1));
}

/**
 * One form for the spellings that RFC 3986 calls equal, such as `/~a` and `/%7ea`, and for a caret, which only some versions
 * of Node escape. It is compared, and never requested.
 */
export function comparable(url: string): string {
  if (!url.includes('%')) return url;
  // A stray `%` is escaped, so that it cannot make a new escape with what is decoded after it.
  return url.replace(/%(?![0189A-F][\dA-F])([\da-fA-F]{2})?/g, (_, hex: string = '25') => {
    const character = String.fromCharCode(Number.parseInt(hex, 16));
    return /[\w.~^-]/.test(character) ? character : `%${hex.toUpperCase()}`;
  });
}

/** One form for the URLs under which a static host may serve one file: `/a/` and `/a/index.html`, or `/a` and `/a.html`. */
export function fileForm(url: string): string {
  return withoutQuery(comparable(url)).replace(/(?:(?<=\/)index)?(?:\.html)?$/, '');
}

export function withoutFragment(href: string): string {
  const start = href.indexOf('#');
  // White space before the `#` belongs to the URL, and would be trimmed without it.
  return start < 0 || href.charCodeAt(start - 1) <= 0x20 ? href : href.slice(0, start);
}

/** A second `#` names a place on the route's page. `#!` alone is a common way to write a link that does nothing. */
const ROUTE = /^[^#]*(#(?:\/|![^#\s])[^#]*)/;

/** An href's route, with its `#`, as it is written. Empty if there is none. */
export function writtenRoute(href: string): string {
  return ROUTE.exec(href)?.[1] ?? '';
}

/** An href less what names a place on its page. */
export function withoutAnchor(href: string): string {
  return withoutFragment(href) + writtenRoute(href);
}
