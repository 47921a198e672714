import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { InputError } from '../../core/input-error.js';
import type { ListenAddress } from '../../core/options/addresses.js';

/** How long after its last scrape a reader is expected back: Prometheus at intervals of up to 15s, any other at once. */
const EXPECTED_MS = { prometheus: 16_000, other: 1000 };
type Reader = keyof typeof EXPECTED_MS;

const CAUSES: Record<string, string> = {
  EADDRINUSE: 'is in use; choose another port',
  EADDRNOTAVAIL: 'is not an address of this machine',
  EACCES: 'may not be opened by this user; choose a port above 1023',
};

const shown = ({ host, port }: ListenAddress): string => `${host.includes(':') ? `[${host}]` : host}:${port}`;

/** The HTTP server behind `/metrics`. */
export class Endpoint {
  readonly #server = createServer((request, response) => void this.#answer(request, response));
  readonly #contentType: string;
  readonly #read: () => Promise<string>;
  readonly #expectedUntil = new Map<Reader, number>();
  #onScraped: ((reader: Reader) => void) | undefined;

  constructor(contentType: string, read: () => Promise<string>) {
    this.#contentType = contentType;
    this.#read = read;
  }

  get url(): string {
    const { address: host, port } = this.#server.address() as AddressInfo;
    return `http://${shown({ host, port })}/metrics`;
  }

  async listen(address: ListenAddress): Promise<void> {
    await once(this.#server.listen(address), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
      throw new InputError(`--metrics: ${shown(address)} ${CAUSES[code!] ?? `cannot be opened (${code})`}`);
    });
    // A connection that cannot be accepted is no reason to lose a crawl, and a stream that nobody reads must not hang.
    this.#server.on('error', () => {}).on('connection', (socket) => socket.unref());
    this.#server.unref();
  }

  /** Resolves when each kind of reader that is expected back has scraped once more, or is overdue. */
  async lastScrape(signals: readonly AbortSignal[]): Promise<void> {
    const awaited = new Map(this.#expectedUntil);
    let timer: NodeJS.Timeout | undefined;
    let stop!: () => void;
    await new Promise<void>((resolve) => {
      stop = resolve;
      const wait = (): void => {
        clearTimeout(timer);
        timer = setTimeout(resolve, Math.max(Math.max(...awaited.values()) - performance.now(), 0));
      };
      this.#onScraped = (reader) => awaited.delete(reader) && wait();
      wait();
      for (const signal of signals) signal.addEventListener('abort', stop);
      if (signals.some(({ aborted }) => aborted)) stop();
    });
    this.#onScraped = undefined;
    clearTimeout(timer);
    for (const signal of signals) signal.removeEventListener('abort', stop);
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  async #answer({ url, method, headers }: IncomingMessage, response: ServerResponse): Promise<void> {
    if (url!.split('?')[0] !== '/metrics') return void response.writeHead(404).end('The metrics are at /metrics\n');
    if (method !== 'GET' && method !== 'HEAD') return void response.writeHead(405, { allow: 'GET, HEAD' }).end();
    const reader = 'x-prometheus-scrape-timeout-seconds' in headers ? 'prometheus' : 'other';
    this.#expectedUntil.set(reader, performance.now() + EXPECTED_MS[reader]);
    // A scrape that began before the end does not have the final values.
    const onScraped = this.#onScraped;
    const text = await this.#read();
    response.writeHead(200, { 'content-type': this.#contentType }).end(text, () => {
      if (onScraped) this.#onScraped?.(reader);
    });
  }
}
