import dns from 'node:dns';
import { readFile } from 'node:fs/promises';
import { isIP } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { BoundedCache } from '../stream/bounded-cache.js';
import { isLocalhost } from '../url/address.js';
import { Failure } from './failure.js';

const HOSTS_FILE =
  process.platform === 'win32' ? `${process.env.SystemRoot}\\System32\\drivers\\etc\\hosts` : '/etc/hosts';
const MAX_NAMES = 50_000;
const MIN_TTL_S = 30;
const MAX_TTL_S = 3600;
/** Some name servers never answer for IPv6, so an IPv4 answer waits only this long for it. */
const IPV6_WAIT_MS = 50;

interface Lookup {
  addresses: Promise<string[]>;
  expiresAt: number;
}

function parseHostsFile(text: string): Map<string, string[]> {
  const hosts = new Map<string, string[]>();
  for (const line of text.toLowerCase().split('\n')) {
    const [address = '', ...names] = line.replace(/#.*/s, '').trim().split(/\s+/);
    for (const name of isIP(address) ? names : []) hosts.set(name, [...(hosts.get(name) ?? []), address]);
  }
  return hosts;
}

/** Looks names up many at a time, which the system's resolver cannot, and so has to read the hosts file itself. */
export class Dns {
  readonly #lookups = new BoundedCache<Lookup>(MAX_NAMES);
  readonly #resolver = new dns.promises.Resolver({ timeout: 3000, tries: 2 });
  readonly #hostsFile: string;
  #hosts: Promise<Map<string, string[]>> | undefined;
  #isClosed = false;

  constructor(hostsFile = HOSTS_FILE) {
    this.#hostsFile = hostsFile;
    this.#resolver.setServers(dns.getServers());
  }

  async addressesOf(hostname: string): Promise<string[]> {
    this.#hosts ??= readFile(this.#hostsFile, 'utf8').then(parseHostsFile, () => new Map());
    const listed = (await this.#hosts).get(hostname.replace(/\.$/, ''));
    if (listed) return listed;
    if (isLocalhost(hostname)) return ['127.0.0.1', '::1'];
    if (this.#isClosed) throw new Failure('cancelled');
    const known = this.#lookups.get(hostname);
    if (known && known.expiresAt > Date.now()) return known.addresses;

    const records = this.#query(hostname);
    const lookup = { addresses: records.then((found) => found.map(({ address }) => address)), expiresAt: Infinity };
    const keepFor = (seconds: number): number => (lookup.expiresAt = Date.now() + seconds * 1000);
    records.then(
      (found) => keepFor(Math.max(Math.min(...found.map(({ ttl }) => ttl), MAX_TTL_S), MIN_TTL_S)),
      (failure: Failure) => keepFor(failure.fault.mayPass ? 0 : MIN_TTL_S),
    );
    this.#lookups.set(hostname, lookup);
    return lookup.addresses;
  }

  close(): void {
    this.#isClosed = true;
    this.#resolver.cancel();
  }

  async #query(hostname: string): Promise<dns.RecordWithTtl[]> {
    let mayPass = false;
    const none = ({ code }: NodeJS.ErrnoException): [] => {
      mayPass ||= code !== dns.NOTFOUND && code !== dns.NODATA && code !== dns.BADNAME;
      return [];
    };
    let found: dns.RecordWithTtl[];
    if (!hostname.includes('.') || hostname.endsWith('.local')) {
      // Only the system knows search domains and multicast names.
      found = (await dns.promises.lookup(hostname, { all: true }).catch(none)).map(({ address }) => ({
        address,
        ttl: 0,
      }));
    } else {
      const ipv6 = this.#resolver.resolve6(hostname, { ttl: true }).catch(none);
      const ipv4 = await this.#resolver.resolve4(hostname, { ttl: true }).catch(none);
      const patience = ipv4.length > 0 ? [setTimeout(IPV6_WAIT_MS, [], { ref: false })] : [];
      found = [...ipv4.slice(0, 2), ...(await Promise.race([ipv6, ...patience])).slice(0, 2)];
    }
    if (found.length === 0) throw new Failure('dns', { mayPass });
    return found;
  }
}
