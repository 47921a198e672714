import { unescape } from 'node:querystring';
import { folderOf, originOf, parentFolder } from './names.js';

const MAX_HOST_LENGTH = 255;
const AUTHORITY = /^[\0- ]*(?:[a-z]+:[/\\]*|[/\\]{2,})([^/\\?#]*)/i;

/** The URL parser takes quadratic time for an international name, and no name server knows one so long. */
function hasEndlessName(href: string): boolean {
  const authority = AUTHORITY.exec(href.replace(/[\t\n\r]/g, ''))?.[1] ?? '';
  const host = unescape(authority.slice(authority.lastIndexOf('@') + 1));
  return host.length > MAX_HOST_LENGTH && /[^\0-\x7f]|xn--/i.test(host);
}

/** Resolves as a browser does, less fragment and credentials. Null unless that gives an http or https URL. */
export function resolveLink(href: string, base?: string): string | null {
  const url = href.length > MAX_HOST_LENGTH && hasEndlessName(href) ? null : URL.parse(href, base);
  if (url === null || (url.protocol !== 'https:' && url.protocol !== 'http:')) return null;
  // What this gives is resolved again later, and a name can grow, or stop parsing, when it becomes Punycode.
  if (url.href.includes('xn--') && (hasEndlessName(url.origin) || !URL.canParse(url.origin))) return null;
  if (url.username !== '' || url.password !== '') {
    url.username = '';
    url.password = '';
  }
  const fragment = url.href.indexOf('#');
  return fragment < 0 ? url.href : url.href.slice(0, fragment);
}

/** Header values arrive as Latin-1. Browsers send their bytes back as they came. */
export function resolveHeaderLink(value: string, base: string): string | null {
  return resolveLink(
    value.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`),
    base,
  );
}

// These match only what the URL parser would leave as it is: no dot segment, escape, odd address, Punycode or default port.
const PATH = String.raw`(?:[\w~-][\w.~-]*(?:/|(?=\?|$))){0,32}(?:\?[\w.~%&=+,/:;-]*)?$`;
const NAME = String.raw`(?:[a-z\d]+(?:-[a-z\d]+){0,8}\.){0,8}[a-z]+`;
const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const HOST = String.raw`(?:${NAME}|(?:${OCTET}\.){3}${OCTET})(?::(?!80/|443/)(?:[1-9]\d{0,3}|[1-5]\d{4}))?`;
const PLAIN_URL = new RegExp(`^https?://${HOST}/${PATH}`);
const PLAIN_REFERENCE = new RegExp(String.raw`^(?:/|(?:\.\./){0,32})${PATH}`);

export type Resolve = (href: string) => string | null;

/** Whether a URL is in the form that `resolveLink` gives. */
export function isResolved(url: string): boolean {
  return PLAIN_URL.test(url) || resolveLink(url) === url;
}

/** `resolveLink` for many links with one base. The plainest are joined as strings, which is several times faster. */
export function linkResolver(base: string, isBaseResolved = isResolved(base)): Resolve {
  if (!isBaseResolved) return (href) => resolveLink(href, base);
  const origin = originOf(base);
  const folders = [folderOf(base)];
  const folderAbove = (levels: number): string => {
    while (folders.length <= levels) folders.push(parentFolder(folders.at(-1)!));
    return folders[levels]!;
  };
  return (href) => {
    if (PLAIN_URL.test(href)) return href;
    if (href === '') return base;
    if (href[0] === '?' || !PLAIN_REFERENCE.test(href)) return resolveLink(href, base);
    if (href[0] === '/') return origin + href;
    let start = 0;
    while (href[start] === '.') start += 3;
    return folderAbove(start / 3) + href.slice(start);
  };
}

/** A fragment as a URL holds it. */
export function encodedFragment(fragment: string): string {
  return new URL(`http://a/#${fragment}`).hash.slice(1);
}
