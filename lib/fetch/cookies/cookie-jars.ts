import { LRUCache } from 'lru-cache';
import type { Cookie, CookieJar } from 'tough-cookie';
import { requireNow } from '../../core/files/package-files.js';
import type { GivenCookie } from '../../core/options/run-context.js';
import { hostOf } from '../../core/url/names.js';
import { siteOfHost } from '../../core/url/site.js';

const MAX_COOKIE_BYTES = 4096;
const MAX_COOKIES_A_SITE = 50;
const MAX_JAR_BYTES = 32 * 2 ** 20;
/** About what a cookie, or a site's jar, costs in memory beyond its text. */
const OVERHEAD_BYTES = 1024;

interface SiteJar {
  jar: CookieJar;
  /** Oldest first. */
  cookies: Map<string, { cookie: Cookie; bytes: number }>;
  /** The keys of the user's cookies. No limit counts them, even once the site has renewed them. */
  given?: Set<string>;
}

const keyOf = ({ domain, path, key }: Cookie): string => `${domain};${path};${key}`;

/** The jar finds no cookie for a host with a trailing dot. */
function asJarSees(url: string): string {
  return url.replace(/^(https?:\/\/[^/:]*[^/:.])\.(?=[:/])/, '$1');
}

/** The jar decodes the path of a URL before it compares it, but not that of a cookie. */
function decodedPath(path: string): string {
  try {
    return decodeURI(Buffer.from(path, 'latin1').toString());
  } catch {
    return path;
  }
}

/** undici would refuse every later request to the site for a byte that no header may hold. */
function isSendable({ key, value }: Cookie): boolean {
  return /^[\t -~\x80-\xff]*$/.test(key + value);
}

/** Cookies by RFC 6265. No cookie reaches beyond its site, so each site has a jar, and the oldest jars go first. */
export class Cookies {
  readonly #jars = new LRUCache<string, SiteJar>({ maxSize: MAX_JAR_BYTES });
  /** Those that hold a login, which a broad crawl must not push out. */
  readonly #keptJars = new Map<string, SiteJar>();
  /** Loaded with the first cookie. */
  #library: typeof import('tough-cookie') | undefined;

  headerFor(url: string): string {
    if (!this.#library) return '';
    const place = asJarSees(url);
    return this.#jarOf(siteOfHost(hostOf(place)))?.jar.getCookieStringSync(place) ?? '';
  }

  give({ host, hasSubdomains, path, isSecure, expires, name, value }: GivenCookie): void {
    const site = siteOfHost(host);
    const siteJar = this.#jarOf(site) ?? this.#newJar();
    const fields = { key: name, value, path: decodedPath(path), secure: isSecure, expires: expires ?? undefined };
    const set = (domain?: string): Cookie | undefined =>
      siteJar.jar.setCookieSync(new this.#library!.Cookie({ ...fields, domain }), `https://${host}/`, {
        ignoreError: true,
      });
    // The jar refuses an address or a public suffix as a domain, and the cookie is then for that host alone.
    const cookie = (hasSubdomains ? set(host) : undefined) ?? set();
    if (!cookie) return;
    (siteJar.given ??= new Set()).add(keyOf(cookie));
    this.#keptJars.set(site, siteJar);
  }

  hasGivenFor(url: string): boolean {
    return this.#keptJars.has(siteOfHost(hostOf(asJarSees(url))));
  }

  /** Whether a `Set-Cookie` takes its cookie away. */
  isRemoval(line: string): boolean {
    this.#library ??= requireNow('tough-cookie') as typeof import('tough-cookie');
    const cookie = this.#library.Cookie.parse(line, { loose: true });
    return cookie !== undefined && (cookie.value === '' || cookie.TTL() <= 0);
  }

  remember(url: string, lines: readonly string[]): void {
    const place = asJarSees(url);
    const site = siteOfHost(hostOf(place));
    const { jar, cookies, given } = this.#jarOf(site) ?? this.#newJar();
    for (const line of lines.slice(-MAX_COOKIES_A_SITE)) {
      const parsed = line.length > MAX_COOKIE_BYTES ? undefined : this.#library!.Cookie.parse(line, { loose: true });
      if (!parsed || !isSendable(parsed)) continue;
      parsed.domain &&= parsed.domain.replace(/\.$/, '');
      parsed.path &&= decodedPath(parsed.path);
      const cookie = jar.setCookieSync(parsed, place, { ignoreError: true });
      if (!cookie) continue;
      const key = keyOf(cookie);
      if (given?.has(key)) continue;
      cookies.delete(key);
      cookies.set(key, { cookie, bytes: OVERHEAD_BYTES + line.length });
    }
    let weight = OVERHEAD_BYTES;
    for (const [key, { cookie, bytes }] of cookies) {
      if (cookies.size <= MAX_COOKIES_A_SITE) {
        weight += bytes;
      } else {
        cookies.delete(key);
        jar.store.removeCookie(cookie.domain, cookie.path, cookie.key, () => {});
      }
    }
    if (!given) this.#jars.set(site, { jar, cookies }, { size: weight });
  }

  #jarOf(site: string): SiteJar | undefined {
    return this.#keptJars.get(site) ?? this.#jars.get(site);
  }

  #newJar(): SiteJar {
    this.#library ??= requireNow('tough-cookie') as typeof import('tough-cookie');
    return { jar: new this.#library.CookieJar(null, { looseMode: true }), cookies: new Map() };
  }
}
