// A handshake costs more than all else that a small site does, and runs on the thread that owns the socket. So a crawl of many
// sites gives its TLS sockets to other threads. Each is a plain stream here, and undici and the guards cannot tell.
import type { Socket } from 'node:net';
import { availableParallelism } from 'node:os';
import { Duplex } from 'node:stream';
import { Worker } from 'node:worker_threads';
import { libFile } from '../../core/files/package-files.js';
import { Failure } from '../../core/http/failure.js';
import type { Track } from './sockets.js';
import { batching, type Order, type Report, WINDOW_BYTES } from './tls-messages.js';

/** A crawl of a few sites starts no thread. */
const HANDSHAKES_BEFORE_THREADS = 100;
/** A further thread starts while each has this many handshakes under way. */
const BUSY_HANDSHAKES = 16;
const MOST_THREADS = 8;

const broken = (): Failure => new Failure('connection', { isRetryable: true });

class ThreadSocket extends Duplex {
  readonly #id: number;
  readonly #thread: TlsThread;
  #untold = 0;

  constructor(id: number, thread: TlsThread) {
    super({ readableHighWaterMark: WINDOW_BYTES, allowHalfOpen: false });
    this.#id = id;
    this.#thread = thread;
  }

  receive(latin1: string): void {
    this.#untold += latin1.length;
    this.push(Buffer.from(latin1, 'latin1'));
  }

  override _read(): void {
    if (this.#untold < WINDOW_BYTES / 4) return;
    this.#thread.order(['taken', this.#id, this.#untold]);
    this.#untold = 0;
  }

  override _write(bytes: Buffer, _encoding: string, written: () => void): void {
    this.#thread.order(['write', this.#id, bytes.toString('latin1')]);
    written();
  }

  override _destroy(error: Error | null, destroyed: (error: Error | null) => void): void {
    this.#thread.forget(this.#id);
    destroyed(error);
  }
}

class TlsThread {
  isReady = false;
  hasEnded = false;
  readonly order = batching<Order>((orders) => this.#worker.postMessage(orders));
  // The flags of the user's process, such as `--input-type`, can be fatal to a worker.
  readonly #worker = new Worker(libFile('fetch/network/tls-thread.js'), { execArgv: [] });
  readonly #sockets = new Map<number, ThreadSocket>();
  readonly #dialling = new Map<number, (failure?: Failure) => void>();
  #lastId = 0;

  constructor() {
    this.#worker.on('message', (reports: Report[]) => reports.forEach((report) => this.#hear(report)));
    // Its requests fail as if the connections had broken, and are tried again.
    this.#worker
      .on('error', () => {})
      .on('exit', () => {
        this.hasEnded = true;
        for (const id of this.#dialling.keys()) this.#endDialling(id, broken());
        for (const socket of this.#sockets.values()) socket.destroy(broken());
      });
    this.#worker.unref();
  }

  get handshakes(): number {
    return this.#dialling.size;
  }

  dial(addresses: string[], origin: URL, track: Track, isInsecure: boolean): Promise<Socket> {
    const id = ++this.#lastId;
    const socket = new ThreadSocket(id, this);
    track(socket as Duplex as Socket);
    if (this.#sockets.set(id, socket).size === 1) this.#worker.ref();
    this.order(['dial', id, addresses, origin.href, isInsecure]);
    return new Promise((resolve, reject) =>
      this.#dialling.set(id, (failure) => (failure ? reject(failure) : resolve(socket as Duplex as Socket))),
    );
  }

  forget(id: number): void {
    if (this.#dialling.has(id)) this.#endDialling(id, new Failure('cancelled'));
    if (this.#sockets.delete(id)) this.order(['close', id]);
    if (this.#sockets.size === 0) this.#worker.unref();
  }

  close(): void {
    void this.#worker.terminate();
  }

  #endDialling(id: number, failure?: Failure): void {
    this.#dialling.get(id)?.(failure);
    this.#dialling.delete(id);
  }

  #hear(report: Report): void {
    const socket = this.#sockets.get(report[1]);
    if (report[0] === 'ready') this.isReady = true;
    else if (report[0] === 'opened') this.#endDialling(report[1]);
    else if (report[0] === 'data') socket?.receive(report[2]);
    else if (report[0] === 'closed' && !report[2]) socket?.push(null);
    else {
      if (report[0] === 'failed') this.#endDialling(report[1], new Failure(report[2], report[3], report[4]));
      socket?.destroy(broken());
    }
  }
}

export class TlsThreads {
  #threads: TlsThread[] = [];
  #handshakes = 0;
  /** A thread that ends is not replaced beyond this, so where threads cannot run the main thread goes on alone. */
  #startsLeft = Math.min(availableParallelism() - 1, MOST_THREADS);

  /** The thread for the next handshake, or undefined while the main thread should do it. */
  next(): TlsThread | undefined {
    if (++this.#handshakes <= HANDSHAKES_BEFORE_THREADS) return undefined;
    this.#threads = this.#threads.filter(({ hasEnded }) => !hasEnded);
    if (this.#startsLeft > 0 && this.#threads.every(({ handshakes }) => handshakes >= BUSY_HANDSHAKES)) {
      this.#startsLeft--;
      this.#threads.push(new TlsThread());
    }
    return this.#threads.reduce<TlsThread | undefined>(
      (best, it) => (it.isReady && it.handshakes < (best?.handshakes ?? Infinity) ? it : best),
      undefined,
    );
  }

  close(): void {
    this.#startsLeft = 0;
    for (const thread of this.#threads) thread.close();
  }
}
