import type { Socket } from 'node:net';
import type { Client, Dispatcher } from 'undici';
import { LinkedList, type Listed } from '../../core/collections/linked-list.js';
import { listAt } from '../../core/collections/lists.js';
import { requireNow } from '../../core/files/package-files.js';
import { Failure } from '../../core/http/failure.js';
import { MAX_HEAD_BYTES } from '../../core/http/lenient-head.js';
import type { OutgoingRequest } from '../../core/http/messages.js';
import { originOf, targetOf } from '../../core/url/names.js';
import type { Dialer } from './dial.js';
import { proxyHeaders } from './proxy.js';
import { repairing } from './repair.js';
import type { SocketLimits } from './socket-limit.js';

const IDLE_MS = 4000;

/** undici's index loads `fetch`, WebSocket and mocks, which would double the start-up. So its version is pinned. */
let ClientClass: typeof Client | undefined;

/** One socket to one origin, for one request at a time. Destroying it ends a request in any phase. */
export class Connection {
  readonly origin: string;
  /** The origin has been dialled, but has not taken the connection and finished the handshake. */
  isConnecting = false;
  /** What its requests count against, once that is known. */
  address: string | undefined;
  /** It has served a request before this one. */
  isReused = false;
  /** Its place among the busy connections, and among the idle ones. */
  asBusy: Listed<Connection> | undefined;
  asIdle: Listed<Connection> | undefined;
  readonly #client: Client;
  /** Set when requests go to a proxy in the clear, and not through a tunnel. */
  readonly #proxyHeaders: Record<string, string> | null;
  #socket: Socket | undefined;
  #isDestroyed = false;

  constructor(
    { url, trust, needsRepair, control }: OutgoingRequest,
    dialer: Dialer,
    onDisconnect: (connection: Connection) => void,
  ) {
    this.origin = originOf(url);
    const origin = new URL(this.origin);
    const proxy = origin.protocol === 'http:' ? dialer.proxyFor(origin) : null;
    this.#proxyHeaders = proxy && proxyHeaders(proxy);
    const dial = async (): Promise<Socket> => {
      const socket = await dialer.dial(
        origin,
        trust,
        (opened) => this.#track(opened),
        (address) => {
          this.address = address;
          if (this.#isDestroyed || control.claim?.(address) === false) throw CLOSED;
        },
      );
      this.isConnecting = false;
      return needsRepair ? repairing(socket) : socket;
    };
    ClientClass ??= requireNow('undici/lib/dispatcher/client.js') as typeof Client;
    this.#client = new ClientClass(origin, {
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: IDLE_MS,
      keepAliveMaxTimeout: IDLE_MS,
      maxHeaderSize: MAX_HEAD_BYTES,
      connect: (_target, connected) => {
        dial().then(
          (socket) => connected(null, socket),
          (error: Error) => connected(error, null),
        );
      },
    });
    this.#client.on('disconnect', () => onDisconnect(this));
  }

  get isProxied(): boolean {
    return this.#proxyHeaders !== null;
  }

  send({ method, url, headers, body }: OutgoingRequest, handler: Dispatcher.DispatchHandler): void {
    const proxied = this.#proxyHeaders && { path: url, headers: { ...headers, ...this.#proxyHeaders } };
    this.#client.dispatch(
      { method, path: proxied?.path ?? targetOf(url), headers: proxied?.headers ?? headers, body },
      handler,
    );
  }

  destroy(): void {
    this.#isDestroyed = true;
    this.#client.destroy(CLOSED, () => {});
    this.#socket?.destroy();
  }

  #track(socket: Socket): void {
    this.#socket = socket.on('error', () => {});
    this.isConnecting = true;
    if (!this.#isDestroyed) return;
    socket.destroy();
    throw CLOSED;
  }
}

/** Made once, since an error's stack costs more than closing a socket. */
const CLOSED = new Failure('cancelled');

/** Keeps connections for reuse. Only open sockets are kept, and only so many, so nothing grows with the origins. */
export class Connections {
  readonly #dialer: Dialer;
  readonly #limits: SocketLimits;
  readonly #onFull: () => void;
  readonly #busy = new LinkedList<Connection>();
  readonly #idle = new LinkedList<Connection>();
  readonly #idleByOrigin = new Map<string, Connection[]>();

  /** `onFull` hears that a connection is closed to make room for another. */
  constructor(dialer: Dialer, limits: SocketLimits, onFull: () => void) {
    this.#dialer = dialer;
    this.#limits = limits;
    this.#onFull = onFull;
  }

  borrow(request: OutgoingRequest): Connection {
    const connection =
      (request.needsRepair || request.needsFreshConnection
        ? undefined
        : this.#idleByOrigin.get(originOf(request.url))?.at(-1)) ??
      new Connection(request, this.#dialer, (closed) => this.#unlist(closed) && this.#destroy(closed));
    this.#unlist(connection);
    connection.asBusy = this.#busy.add(connection);
    if (this.#busy.size + this.#idle.size > this.#limits.maxOpen) {
      this.#onFull();
      this.keepIdle(this.#limits.maxOpen - this.#busy.size);
    }
    return connection;
  }

  giveBack(connection: Connection, isReusable: boolean): void {
    if (!this.#busy.remove(connection.asBusy) || !isReusable) return this.#destroy(connection);
    connection.isReused = true;
    connection.asIdle = this.#idle.add(connection);
    listAt(this.#idleByOrigin, connection.origin).push(connection);
    this.keepIdle(this.#limits.maxIdle);
  }

  /** Closes the oldest idle connections beyond this many. */
  keepIdle(count: number): void {
    for (let oldest; this.#idle.size > count && (oldest = this.#idle.first); ) {
      this.#unlist(oldest);
      this.#destroy(oldest);
    }
  }

  close(): void {
    for (const connection of this.#busy.values()) this.giveBack(connection, false);
    this.keepIdle(0);
    this.#dialer.close();
  }

  #unlist(connection: Connection): boolean {
    if (!this.#idle.remove(connection.asIdle)) return false;
    const siblings = this.#idleByOrigin.get(connection.origin)!;
    siblings.splice(siblings.lastIndexOf(connection), 1);
    return true;
  }

  /** An origin's list stays while its connection is only busy, or each request would change the map twice. */
  #destroy(connection: Connection): void {
    connection.destroy();
    if (this.#idleByOrigin.get(connection.origin)?.length === 0) this.#idleByOrigin.delete(connection.origin);
  }
}
