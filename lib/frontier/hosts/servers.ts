import { type CrawlOptions, DEFAULTS } from '../../core/options/options.js';

/** The requests in flight to one address, and who waits for one of them to end. */
interface Server {
  requests: number;
  /** Oldest first. */
  waiting: Map<object, () => void>;
}

/** Limits the requests to each address, whatever its names. An address has a record only while it is in use. */
export class Servers {
  readonly #limit: number;
  readonly #byAddress = new Map<string, Server>();

  constructor({
    serverConcurrency = DEFAULTS.serverConcurrency,
    hostConcurrency = DEFAULTS.hostConcurrency,
  }: CrawlOptions) {
    this.#limit = Math.max(serverConcurrency, hostConcurrency);
  }

  hasRoom(address: string): boolean {
    return (this.#byAddress.get(address)?.requests ?? 0) < this.#limit;
  }

  /** For an address that has no room. A waiter is woken once, however often it asks. */
  whenFree(address: string, waiter: object, wake: () => void): void {
    this.#byAddress.get(address)!.waiting.set(waiter, wake);
  }

  take(address: string): void {
    const server = this.#byAddress.get(address);
    if (server) server.requests++;
    else this.#byAddress.set(address, { requests: 1, waiting: new Map() });
  }

  /** A waiter that is woken may have no use for the room. So the last request to end wakes them all. */
  giveBack(address: string): void {
    const server = this.#byAddress.get(address)!;
    if (--server.requests === 0) this.#byAddress.delete(address);
    let room = server.requests === 0 ? Infinity : this.#limit - server.requests;
    for (const [waiter, wake] of server.waiting) {
      if (room-- === 0) return;
      server.waiting.delete(waiter);
      wake();
    }
  }
}
