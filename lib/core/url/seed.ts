import { isIPv4, isIPv6 } from 'node:net';
import { quoted } from '../printable.js';
import { hostOf } from './names.js';
import { resolveLink } from './resolve-link.js';
import { routeOf } from './route.js';
import { unescape } from 'node:querystring';

export interface Seed {
  url: string;
  /** For a name written without a scheme: the http URL to try where https is not spoken. */
  fallbackUrl: string | null;
  /** The `Authorization` value for a user name and password in the URL. */
  credentials?: string;
  /** What the URL lost with its fragment, if that was a route. */
  route?: string;
}

const AUTHORITY = /^(\[[\da-f:.]+\]|[^\s/?#:@,;"'<>|\\]+)(:\d+)?(?:[/?#]|$)/i;

/** Whether text without a scheme starts with `localhost`, a full IP address, or a name with a dot or a port. */
function startsWithHost(text: string): boolean {
  const [, name, port] = AUTHORITY.exec(text) ?? [];
  if (name === undefined) return false;
  // The URL parser would turn `1.5` or `12:30` into an address.
  if (/^[\d.]+$/.test(name)) return isIPv4(name);
  if (name.startsWith('[') || name.toLowerCase() === 'localhost') return true;
  return /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u.test(name) && (port !== undefined || /\.[^.]/.test(name));
}

/** Reads an http or https URL, or a bare name such as `example.com:8080/docs`. */
export function parseSeed(written: string): Seed | null {
  const text = written.trim();
  const [seed, route] = [seedOf(text), routeOf(text)];
  return seed && route ? { ...seed, route } : seed;
}

/** The seed as a crawl that renders knows it. */
export function withRoute(seed: Seed): Seed {
  const { url, fallbackUrl, route } = seed;
  return route ? { ...seed, url: url + route, fallbackUrl: fallbackUrl && fallbackUrl + route } : seed;
}

function seedOf(text: string): Seed | null {
  if (/^https?:\/\//i.test(text)) {
    const url = resolveLink(text);
    // The URL parser allows these in a host, but there they mean a row of a table.
    if (url === null || /[,;"]/.test(hostOf(url))) return null;
    const credentials = text.includes('@') ? basicCredentials(new URL(text)) : undefined;
    return credentials ? { url, fallbackUrl: null, credentials } : { url, fallbackUrl: null };
  }
  const bare = isIPv6(text) ? `[${text}]` : text;
  const url = startsWithHost(bare) ? resolveLink(`https://${bare}`) : null;
  return url === null ? null : { url, fallbackUrl: resolveLink(`http://${bare}`) };
}

export function notASeed(text: string): string {
  return `${quoted(text)} is not an http or https URL or a domain name`;
}

/** The `Authorization` value for the user name and password in a URL, if it has any. */
export function basicCredentials({ username, password }: URL): string | undefined {
  if (username === '' && password === '') return undefined;
  return `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}`;
}

/** The URLs that a user may mean by a text, the likeliest first: with its route and without, and for a bare name by http too. */
export function readingsOf(written: string): string[] {
  const { url = written, fallbackUrl = null, route = '' } = parseSeed(written) ?? {};
  return [url, fallbackUrl ?? url].flatMap((it) => [it + route, it]);
}
