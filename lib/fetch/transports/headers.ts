import { ACCEPT_ENCODING } from '../../http/body.js';
import { parseHeaderLine } from '../../http/header-line.js';
import { type CrawlOptions, listOf } from '../../options/options.js';
import type { Visit } from '../../records.js';
import { VERSION } from '../../version.js';

const SECRETS = new Set(['authorization', 'cookie']);

/** Returns the function that gives the headers for a URL. Each request gets its own, so a redirect carries none along. */
export function requestHeaders(options: CrawlOptions): (visit: Visit, cookie: string) => string[] {
  const defaults = Object.entries({
    'user-agent': options.userAgent ?? `crawlrank/${VERSION}`,
    accept: 'text/html,application/xhtml+xml,*/*;q=0.8',
    'accept-encoding': ACCEPT_ENCODING,
  });
  const plain = defaults.flat();
  const given = new Map<string, string>();
  for (const [name, value] of listOf(options.header).map((line) => parseHeaderLine(line)!)) {
    given.set(name, given.has(name) ? `${given.get(name)}${name === 'cookie' ? ';' : ','} ${value}` : value);
  }

  return (
    {
      url,
      lease: {
        crawl: { trust },
        validators,
      },
    },
    cookie,
  ) => {
    const credentials = trust.credentialsFor(url);
    if (given.size === 0 && cookie === '' && !credentials && !validators) return plain;
    const headers = new Map(defaults);
    if (validators?.etag) headers.set('if-none-match', validators.etag);
    if (validators?.lastModified) headers.set('if-modified-since', validators.lastModified);
    if (credentials) headers.set('authorization', credentials);
    for (const [name, value] of trust.allowsHeaders(url) ? given : []) {
      if (!SECRETS.has(name) || trust.allowsSecrets(url)) headers.set(name, value);
    }
    if (cookie !== '') headers.set('cookie', joinedCookies(headers.get('cookie'), cookie));
    return [...headers].flat();
  };
}

/** A cookie that the site has set takes the place of a given one of that name. */
function joinedCookies(given: string | undefined, fromJar: string): string {
  if (given === undefined) return fromJar;
  const nameOf = (pair: string): string => pair.split('=', 1)[0]!.trim();
  const replaced = new Set(fromJar.split(';').map(nameOf));
  const kept = given.split(';').filter((pair) => pair.trim() !== '' && !replaced.has(nameOf(pair)));
  return [...kept.map((pair) => pair.trim()), fromJar].join('; ');
}
