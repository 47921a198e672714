import dns from 'node:dns';
import { setTimeout } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { Failure, shortageIn } from '../../core/http/failure.js';
import { isLocalhost } from '../../core/url/address.js';
import { candidateNames, type NameConfig, type NameFiles, readNameConfig, SYSTEM_FILES } from './name-config.js';

const MAX_NAMES = 50_000;
const MIN_TTL_S = 30;
const MAX_TTL_S = 3600;
const MAX_ADDRESSES_A_FAMILY = 8;
/** Some name servers never answer for one family, so the other's addresses wait only this long. Many networks lack IPv6. */
const IPV6_WAIT_MS = 50;
const IPV4_WAIT_MS = 1000;

type Records = dns.RecordWithTtl[];
/** Turns a lookup's error into an empty answer. */
type None = (error: NodeJS.ErrnoException) => Records;

interface Lookup {
  addresses: Promise<string[]>;
  expiresAt: number;
}

/** Looks names up many at a time, which the system's resolver cannot, and so has to read the system's files itself. */
export class Dns {
  readonly #lookups = new LRUCache<string, Lookup>({ maxSize: MAX_NAMES, sizeCalculation: () => 1 });
  readonly #resolver = new dns.promises.Resolver({ timeout: 3000, tries: 2 });
  readonly #config: Promise<NameConfig>;
  #isClosed = false;

  constructor(files: Partial<NameFiles> = {}) {
    this.#config = readNameConfig({ ...SYSTEM_FILES, ...files });
    this.#resolver.setServers(dns.getServers());
  }

  async addressesOf(hostname: string): Promise<string[]> {
    const config = await this.#config;
    const listed = config.hosts.get(hostname.replace(/\.$/, ''));
    if (listed) return listed;
    if (isLocalhost(hostname)) return ['127.0.0.1', '::1'];
    if (this.#isClosed) throw new Failure('cancelled');
    const known = this.#lookups.get(hostname);
    if (known && known.expiresAt > Date.now()) return known.addresses;

    const records = this.#query(hostname, config);
    const lookup = { addresses: records.then((found) => found.map(({ address }) => address)), expiresAt: Infinity };
    const keepFor = (seconds: number): number => (lookup.expiresAt = Date.now() + seconds * 1000);
    records.then(
      (found) => keepFor(Math.max(Math.min(...found.map(({ ttl }) => ttl), MAX_TTL_S), MIN_TTL_S)),
      // A router that has lost its line may say that no name exists.
      () => keepFor(0),
    );
    this.#lookups.set(hostname, lookup);
    return lookup.addresses;
  }

  close(): void {
    this.#isClosed = true;
    this.#resolver.cancel();
  }

  async #query(hostname: string, config: NameConfig): Promise<Records> {
    let failure: Failure | undefined;
    const none: None = (error) => {
      const isMissing = error.code === dns.NOTFOUND || error.code === dns.NODATA || error.code === dns.BADNAME;
      if (!isMissing) failure ??= shortageIn(error) ?? new Failure('dns', { isRetryable: true });
      return [];
    };
    // Only the system knows its local and multicast names.
    const isLocal = !hostname.includes('.') || hostname.endsWith('.local');
    for (const name of isLocal ? [] : candidateNames(hostname, config)) {
      const found = await this.#askServers(name, none);
      if (found.length > 0) return found;
      if (failure || this.#isClosed) throw failure ?? new Failure('cancelled');
    }
    const found = isLocal || !config.search ? await askSystem(hostname).catch(none) : [];
    if (found.length === 0) throw failure ?? new Failure('dns', { isUnknownName: true });
    return found;
  }

  async #askServers(name: string, none: None): Promise<Records> {
    const found: [Records, Records] = [[], []];
    const families = [this.#resolver.resolve4(name, { ttl: true }), this.#resolver.resolve6(name, { ttl: true })].map(
      async (asking, at) => (found[at] = (await asking.catch(none)).slice(0, MAX_ADDRESSES_A_FAMILY)),
    );
    const both = Promise.all(families);
    const enough = [IPV6_WAIT_MS, IPV4_WAIT_MS].map(async (waitMs, at) =>
      (await families[at]!).length > 0 ? setTimeout(waitMs, null, { ref: false }) : both,
    );
    await Promise.race([both, ...enough]);
    return found.flat();
  }
}

async function askSystem(hostname: string): Promise<Records> {
  return (await dns.promises.lookup(hostname, { all: true })).map(({ address }) => ({ address, ttl: 0 }));
}
