// These read URLs in the form that `resolveLink` gives: http or https, serialised, without credentials. A route may follow.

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
