import { kindOfAddress, literalAddress } from './address.js';
import { domainOf, hostOf, originOf, withoutPort } from './names.js';
import type { Seed } from './seed.js';
import { siteOfHost } from './site.js';

/** What the seeds entitle a URL to. Links and redirects never add to it. */
export interface Trust {
  readonly firstSeed: string;
  /** Whether any seed had a user and password. */
  readonly hasCredentials: boolean;
  /** Whether the user named this URL's host, or opened the address range. */
  allowsPrivate(url: string, isLoopback: boolean): boolean;
  allowsHeaders(url: string): boolean;
  allowsSecrets(url: string): boolean;
  /** The `Authorization` value for the credentials that a seed of this origin had. */
  credentialsFor(url: string): string | undefined;
}

/** A downloaded list entitles to less than a name typed by hand. */
export class SeedTrust implements Trust {
  readonly #namedDomains = new Set<string>();
  readonly #addresses = new Set<string>();
  #opensLoopback = false;
  /** For each seed's domain, whether http is only the fallback of a bare name there. */
  readonly #domains = new Map<string, boolean>();
  readonly #credentials = new Map<string, string>();
  firstSeed = '';

  /** Notes a seed that was given as an argument or in an array. */
  name({ url, fallbackUrl }: Seed): void {
    this.#namedDomains.add(domainOf(url)).add(domainOf(fallbackUrl ?? url));
  }

  /** A folder is read from disk, so its URL opens no address. */
  add({ url, fallbackUrl, credentials }: Seed, isFolder = false): void {
    this.firstSeed ||= url;
    const domain = domainOf(url);
    this.#domains.set(domain, url.startsWith('https:') && (this.#domains.get(domain) ?? fallbackUrl !== null));
    if (credentials) this.#credentials.set(originOf(url), credentials);
    if (isFolder) return;
    const hostname = withoutPort(hostOf(url));
    const address = literalAddress(hostname);
    if (address) this.#addresses.add(hostname);
    this.#opensLoopback ||= address ? kindOfAddress(address) === 'loopback' : hostname === 'localhost';
  }

  get hasCredentials(): boolean {
    return this.#credentials.size > 0;
  }

  isNamed(url: string): boolean {
    return this.#namedDomains.has(domainOf(url));
  }

  allowsPrivate(url: string, isLoopback: boolean): boolean {
    if (isLoopback && this.#opensLoopback) return true;
    return this.isNamed(url) || this.#addresses.has(withoutPort(hostOf(url)));
  }

  allowsHeaders(url: string): boolean {
    const isHttpAFallback = this.#domains.get(domainOf(url));
    return isHttpAFallback !== undefined && (url.startsWith('https:') || !isHttpAFallback);
  }

  allowsSecrets(url: string): boolean {
    const first = this.firstSeed;
    const isDowngrade = first.startsWith('https:') && !url.startsWith('https:');
    return !isDowngrade && siteOfHost(hostOf(url)) === siteOfHost(hostOf(first));
  }

  credentialsFor(url: string): string | undefined {
    return this.#credentials.size === 0 ? undefined : this.#credentials.get(originOf(url));
  }
}
