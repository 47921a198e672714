import { LinkedList } from '../../core/collections/linked-list.js';
import { type Answer, bareAnswer, lengthOf, type OutgoingRequest, type Transport } from '../../core/http/messages.js';
import type { Meter } from '../../core/meter.js';
import { DEFAULTS, sparingWarner, type CrawlOptions } from '../../core/options/options.js';
import { hostOf } from '../../core/url/names.js';
import { Connections } from './connections.js';
import { Dialer } from './dial.js';
import { Exchange } from './exchange.js';
import { openFileLimit, socketLimits } from './socket-limit.js';

export interface Network {
  send: Transport;
  /** How many requests the open files allow at once. */
  concurrency: number;
  close: () => void;
}

export function network(options: CrawlOptions, meter?: Meter): Network {
  const fileLimit = openFileLimit();
  const sockets = socketLimits(options, fileLimit);
  const { concurrency, maxOpen } = sockets;
  const { timeoutMs = DEFAULTS.timeoutMs, maxBodyBytes = DEFAULTS.maxBodyBytes } = options;
  const limits = { timeoutMs, maxBodyBytes };
  const warn = sparingWarner(options);
  const warnOfFiles = (message: string): void => warn('this machine', `${message}; ulimit -n allows more`);
  const fitting = `${fileLimit} files may be open, so`;
  const connections = new Connections(new Dialer(options), sockets, () =>
    warnOfFiles(`${fitting} at most ${maxOpen} connections are`),
  );
  if (concurrency < (options.concurrency ?? DEFAULTS.concurrency))
    warnOfFiles(`${fitting} the concurrency is ${concurrency}`);
  const exchanges = new LinkedList<Exchange>();
  const running = meter?.running ?? { fetch: 0 };
  let isClosed = false;

  function noteEnd({ url }: OutgoingRequest, answer: Answer, advice: string | undefined, elapsedMs: number): void {
    if (answer.reason !== 'cancelled') meter?.countRequest(elapsedMs, lengthOf(answer.parts));
    if (answer.fault?.isShortage) {
      connections.keepIdle(0);
      warnOfFiles(advice!);
    } else if (advice) {
      warn(hostOf(url), advice);
    }
  }

  function send(request: OutgoingRequest): Promise<Answer> {
    if (isClosed || !request.control.maySend()) return Promise.resolve(bareAnswer('failed', 'cancelled'));
    const start = performance.now();
    running.fetch++;
    return new Promise((resolve) => {
      const exchange = new Exchange(request, limits, connections, (answer, advice) => {
        exchanges.remove(listed);
        running.fetch--;
        noteEnd(request, answer, advice, performance.now() - start);
        resolve(answer);
      });
      const listed = exchanges.add(exchange);
      request.control.cancel = () => exchange.cancel();
      exchange.start();
    });
  }

  function close(): void {
    isClosed = true;
    for (const exchange of exchanges.values()) exchange.cancel();
    connections.close();
  }
  return { send, concurrency, close };
}
