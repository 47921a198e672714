import type { Socket } from 'node:net';
import { Failure } from '../../core/http/failure.js';
import { parseResolveEntry, type ResolveEntry } from '../../core/options/addresses.js';
import { type CrawlOptions, DEFAULTS } from '../../core/options/options.js';
import { listOf } from '../../core/options/rules.js';
import { isLocalhost, literalAddress, withoutBrackets, kindOfAddress } from '../../core/url/address.js';
import type { Trust } from '../../core/url/seed-trust.js';
import { siteOfHost } from '../../core/url/site.js';
import { Dns } from './dns.js';
import { portOf, proxyChooser, tunnel } from './proxy.js';
import { open, secured, type Track } from './sockets.js';
import { TlsThreads } from './tls-threads.js';

export interface Destination {
  url: string;
  address: string;
  /** The address comes from a `resolve` entry. */
  isMapped: boolean;
}

/** Whether a socket may be opened to an address. It is asked after the name lookup, so a name cannot lie about it. */
export function mayReach(
  policy: NonNullable<CrawlOptions['privateAddresses']>,
  { url, address, isMapped }: Destination,
  trust: Pick<Trust, 'allowsPrivate'>,
): boolean {
  if (policy === 'allow' || (policy === 'seeds' && isMapped)) return true;
  const kind = kindOfAddress(address);
  return kind === 'public' || (policy === 'seeds' && trust.allowsPrivate(url, kind === 'loopback'));
}

/** Opens sockets: looks up the name, guards the address, and goes through the proxy and TLS where they apply. */
export class Dialer {
  readonly proxyFor: (origin: URL) => URL | null;
  readonly #options: CrawlOptions;
  readonly #entries: ResolveEntry[];
  readonly #threads = new TlsThreads();
  #dns: Dns | undefined;

  constructor(options: CrawlOptions) {
    this.proxyFor = proxyChooser(options.proxy, process.env);
    this.#options = options;
    this.#entries = listOf(options.resolve).map((text) => parseResolveEntry(text)!);
  }

  /** `onServer` hears which server the request counts against before a socket is opened, and throws to stop that. */
  async dial(origin: URL, trust: Trust, track: Track, onServer: (address: string) => void): Promise<Socket> {
    const proxy = this.proxyFor(origin);
    const guarded = (addresses: string[], isMapped: boolean): string[] => {
      const policy = this.#options.privateAddresses ?? DEFAULTS.privateAddresses;
      const allowed = addresses.filter((address) => mayReach(policy, { url: origin.href, address, isMapped }, trust));
      if (allowed.length === 0) throw new Failure('private-address');
      return allowed;
    };
    if (!proxy) {
      const mapped = this.#mapped(origin);
      const addresses = guarded(mapped?.addresses ?? (await this.#lookUp(origin)), !!mapped);
      // Name servers hand out the same addresses in changing order.
      if (mapped?.hostname !== '*') onServer(addresses.toSorted()[0]!);
      const thread = origin.protocol === 'https:' ? this.#threads.next() : undefined;
      if (thread) return thread.dial(addresses, origin, track, this.#options.insecure ?? false);
      return this.#secured(await open(addresses, origin, track), origin, track);
    }

    // The proxy does the lookup, so only what the URL spells out can be checked.
    const spelled = isLocalhost(origin.hostname) ? '127.0.0.1' : literalAddress(origin.hostname);
    if (spelled) guarded([spelled], false);
    onServer(siteOfHost(origin.host));
    let socket: Socket;
    try {
      socket = await this.#secured(
        await open(this.#mapped(proxy)?.addresses ?? (await this.#lookUp(proxy)), proxy, track),
        proxy,
        track,
      );
    } catch (error) {
      const { reason, fault, advice } = error as Failure;
      if (fault.isShortage) throw error;
      throw new Failure('proxy', { isRetryable: true }, `cannot reach the proxy ${proxy.host}: ${advice ?? reason}`);
    }
    if (origin.protocol === 'https:') await tunnel(socket, proxy, origin);
    return this.#secured(socket, origin, track);
  }

  close(): void {
    this.#dns?.close();
    this.#threads.close();
  }

  #mapped(url: URL): ResolveEntry | undefined {
    const port = portOf(url);
    const entryFor = (name: string): ResolveEntry | undefined =>
      this.#entries.findLast((entry) => entry.hostname === name && entry.port === port);
    return entryFor(withoutBrackets(url.hostname)) ?? entryFor('*');
  }

  async #lookUp({ hostname }: URL): Promise<string[]> {
    const address = literalAddress(hostname);
    return address ? [address] : (this.#dns ??= new Dns()).addressesOf(hostname);
  }

  #secured(socket: Socket, url: URL, track: Track): Promise<Socket> {
    return secured(socket, url, track, this.#options.insecure);
  }
}
