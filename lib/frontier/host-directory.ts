import type { CrawlOptions } from '../options.js';
import { domainOf, domainOfHost, hostOf } from '../url/names.js';
import { Budget } from './budget.js';
import { type Domain, Host } from './host.js';
import { Pace } from './pace.js';

/** The one record of each host and domain, made when it is first asked for. */
export class HostDirectory {
  readonly #hosts = new Map<string, Host>();
  readonly #domains = new Map<string, Domain>();
  readonly #options: CrawlOptions;
  readonly #isShared: boolean;

  /** In a crawl that `isShared` with other workers, a domain is served only while it is leased. */
  constructor(options: CrawlOptions, isShared: boolean) {
    this.#options = options;
    this.#isShared = isShared;
  }

  get hosts(): Iterable<Host> {
    return this.#hosts.values();
  }

  knowsDomainOf(url: string): boolean {
    return this.#domains.has(domainOf(url));
  }

  isHere(url: string): boolean {
    return !this.#isShared || (this.#domains.get(domainOf(url))?.tenure ?? 'away') !== 'away';
  }

  hostOf(url: string): Host {
    return this.hostNamed(hostOf(url));
  }

  hostNamed(name: string): Host {
    let host = this.#hosts.get(name);
    if (host) return host;
    const domain = this.domainNamed(domainOfHost(name));
    host = new Host(name, domain, new Pace(this.#options), this.#isShared);
    domain.hosts.push(host);
    this.#hosts.set(name, host);
    return host;
  }

  domainNamed(name: string): Domain {
    let domain = this.#domains.get(name);
    if (domain) return domain;
    const budget = new Budget(this.#options.maxPagesPerDomain);
    domain = { name, hosts: [], budget, tenure: this.#isShared ? 'away' : 'held', term: 0, freeAt: 0, openLeases: 0 };
    this.#domains.set(name, domain);
    return domain;
  }
}
