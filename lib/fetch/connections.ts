import type { Socket } from 'node:net';
import type { Dispatcher } from 'undici';
import Client from 'undici/lib/dispatcher/client.js';
import type { Dial } from './dial.js';

const IDLE_MS = 4000;
/** Browsers allow about this much; undici's 16 KB fails on real sites with many cookies. */
const MAX_HEADER_BYTES = 256 * 1024;

/** One socket to one origin, for one request at a time. Destroying it ends a request in any phase. */
export class Connection {
  readonly origin: string;
  readonly #client: Client;
  #socket: Socket | undefined;
  #isDestroyed = false;

  constructor(origin: string, dial: Dial, onDisconnect: (connection: Connection) => void) {
    this.origin = origin;
    const url = new URL(origin);
    this.#client = new Client(url, {
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: IDLE_MS,
      keepAliveMaxTimeout: IDLE_MS,
      maxHeaderSize: MAX_HEADER_BYTES,
      connect: (_target, connected) => {
        dial(url, (socket) => this.#track(socket)).then(
          (socket) => connected(null, socket),
          (error: Error) => connected(error, null),
        );
      },
    });
    this.#client.on('disconnect', () => onDisconnect(this));
  }

  get(path: string, headers: string[], handler: Dispatcher.DispatchHandler): void {
    this.#client.dispatch({ method: 'GET', path, headers }, handler);
  }

  destroy(): void {
    this.#isDestroyed = true;
    this.#client.destroy(() => {});
    this.#socket?.destroy();
  }

  #track(socket: Socket): void {
    this.#socket = socket.on('error', () => {});
    if (this.#isDestroyed) socket.destroy();
  }
}

/** Keeps connections for reuse. Only open sockets are kept, and only so many, so nothing grows with the origins. */
export class Connections {
  readonly #dial: Dial;
  readonly #maxIdle: number;
  readonly #busy = new Set<Connection>();
  /** Oldest first. */
  readonly #idle = new Set<Connection>();
  readonly #idleByOrigin = new Map<string, Connection[]>();

  constructor(dial: Dial, maxIdle: number) {
    this.#dial = dial;
    this.#maxIdle = maxIdle;
  }

  borrow(origin: string): Connection {
    const connection =
      this.#idleByOrigin.get(origin)?.at(-1) ??
      new Connection(origin, this.#dial, (closed) => this.#unlist(closed) && closed.destroy());
    this.#unlist(connection);
    this.#busy.add(connection);
    return connection;
  }

  giveBack(connection: Connection, isReusable: boolean): void {
    if (!this.#busy.delete(connection) || !isReusable) return connection.destroy();
    this.#idle.add(connection);
    const siblings = this.#idleByOrigin.get(connection.origin);
    if (siblings) siblings.push(connection);
    else this.#idleByOrigin.set(connection.origin, [connection]);
    if (this.#idle.size <= this.#maxIdle) return;
    const [oldest] = this.#idle;
    this.#unlist(oldest!);
    oldest!.destroy();
  }

  close(): void {
    for (const connection of [...this.#busy, ...this.#idle]) connection.destroy();
    this.#busy.clear();
  }

  #unlist(connection: Connection): boolean {
    if (!this.#idle.delete(connection)) return false;
    const siblings = this.#idleByOrigin.get(connection.origin)!;
    siblings.splice(siblings.lastIndexOf(connection), 1);
    if (siblings.length === 0) this.#idleByOrigin.delete(connection.origin);
    return true;
  }
}
