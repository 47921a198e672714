import { folderOf, originOf } from './names.js';

/** Resolves as a browser does, less fragment and credentials. Null unless that gives an http or https URL. */
export function resolveLink(href: string, base?: string): string | null {
  const url = URL.parse(href, base);
  if (url === null || (url.protocol !== 'https:' && url.protocol !== 'http:')) return null;
  if (url.username !== '' || url.password !== '') {
    url.username = '';
    url.password = '';
  }
  const fragment = url.href.indexOf('#');
  return fragment < 0 ? url.href : url.href.slice(0, fragment);
}

// A path that the URL parser would leave as it is: no scheme, host, escape or dot segment past the leading `../`s.
const PLAIN_REFERENCE = /^(?:\/|(?:\.\.\/){0,32})(?:[\w~-][\w.~-]*(?:\/|(?=\?|$))){0,32}(?:\?[\w.~%&=+,/:;-]*)?$/;

/** `resolveLink` for many links with one base. The plainest are joined as strings, which is several times faster. */
export function linkResolver(base: string): (href: string) => string | null {
  if (resolveLink(base) !== base) return (href) => resolveLink(href, base);
  const origin = originOf(base);
  const folders = [folderOf(base)];
  const folderAbove = (levels: number): string => {
    while (folders.length <= levels) {
      const folder = folders.at(-1)!;
      folders.push(folder.length === origin.length + 1 ? folder : folderOf(folder.slice(0, -1)));
    }
    return folders[levels]!;
  };
  return (href) => {
    if (href === '' || href[0] === '?' || !PLAIN_REFERENCE.test(href)) return resolveLink(href, base);
    if (href[0] === '/') return origin + href;
    let start = 0;
    while (href[start] === '.') start += 3;
    return folderAbove(start / 3) + href.slice(start);
  };
}
