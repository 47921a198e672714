// The thread that owns TLS sockets for `tls-threads.ts`. It opens what it is told to, so every guard stays on the main thread.
import type { Socket } from 'node:net';
import { parentPort } from 'node:worker_threads';
import { Failure } from '../../core/http/failure.js';
import { open, secured } from './sockets.js';
import { batching, type Order, type Report, WINDOW_BYTES } from './tls-messages.js';

interface Owned {
  socket?: Socket;
  /** What it has passed on that the main thread has not yet taken. */
  unread: number;
}

const sockets = new Map<number, Owned>();
const report = batching<Report>((reports) => parentPort!.postMessage(reports));

async function dial(id: number, addresses: string[], href: string, isInsecure: boolean): Promise<void> {
  const owned: Owned = { unread: 0 };
  sockets.set(id, owned);
  function track(socket: Socket): void {
    owned.socket = socket.on('error', () => {});
    if (sockets.has(id)) return;
    socket.destroy();
    throw new Failure('cancelled');
  }
  try {
    const url = new URL(href);
    const socket = await secured(await open(addresses, url, track), url, track, isInsecure);
    socket.on('data', (bytes: Buffer) => {
      // A buffer would be copied with all of the slab that it lies in.
      report(['data', id, bytes.toString('latin1')]);
      if ((owned.unread += bytes.length) >= WINDOW_BYTES) socket.pause();
    });
    socket.on('close', (hasFailed) => sockets.delete(id) && report(['closed', id, hasFailed]));
    report(['opened', id]);
  } catch (error) {
    owned.socket?.destroy();
    const { reason = 'connection', fault = {}, advice } = error as Partial<Failure>;
    if (sockets.delete(id)) report(['failed', id, reason, fault, advice]);
  }
}

parentPort!.on('message', (orders: Order[]) => {
  for (const order of orders) {
    const owned = sockets.get(order[1]);
    if (order[0] === 'dial') void dial(order[1], order[2], order[3], order[4]);
    else if (order[0] === 'write') owned?.socket!.write(order[2], 'latin1');
    else if (order[0] === 'close' && sockets.delete(order[1])) owned!.socket?.destroy();
    else if (order[0] === 'taken' && owned && (owned.unread -= order[2]) < WINDOW_BYTES) owned.socket!.resume();
  }
});
report(['ready', 0]);
