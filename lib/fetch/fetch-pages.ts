import { checkOptions } from '../option-rules.js';
import { type CrawlOptions, DEFAULTS } from '../options.js';
import type { Answer, Fetched, Visit } from '../records.js';
import type { Stage } from '../stream/typed.js';
import { unordered } from '../stream/unordered.js';
import { VERSION } from '../version.js';
import { ACCEPT_ENCODING } from './body.js';
import { Connections } from './connections.js';
import { dialer } from './dial.js';
import { Exchange } from './exchange.js';

/** No request starts while this many answers, or this many bytes of them, wait for the next stage. */
const MAX_UNREAD = 64;
const MAX_UNREAD_BYTES = 8 * 2 ** 20;
const MIN_IDLE_CONNECTIONS = 256;

/** Requests each `Visit` and emits a `Fetched` as soon as it is done. A failure is a record like any other. */
export function fetchPages(options: CrawlOptions = {}): Stage<Fetched> {
  checkOptions(options);
  const concurrency = options.concurrency ?? DEFAULTS.concurrency;
  const timeoutMs = options.timeoutMs ?? DEFAULTS.timeoutMs;
  const maxBodyBytes = options.maxBodyBytes ?? DEFAULTS.maxBodyBytes;
  const connections = new Connections(dialer(options), Math.max(concurrency, MIN_IDLE_CONNECTIONS));
  const exchanges = new Set<Exchange>();
  const headers = Object.entries({
    'user-agent': options.userAgent ?? `crawlrank/${VERSION}`,
    accept: 'text/html,application/xhtml+xml,*/*;q=0.8',
    'accept-encoding': ACCEPT_ENCODING,
  }).flat();

  async function fetchOne(visit: Visit): Promise<Fetched | null> {
    let exchange: Exchange | undefined;
    if (!visit.lease.begin(() => exchange?.fail('cancelled'))) return null;
    const start = performance.now();
    const answer = await new Promise<Answer>((resolve) => {
      exchange = new Exchange({ url: visit.url, headers, timeoutMs, maxBodyBytes }, connections, resolve);
      exchanges.add(exchange);
    });
    exchanges.delete(exchange!);
    options.meter?.countRequest(performance.now() - start, answer.body?.length ?? 0);
    return visit.lease.release(answer) ? Object.assign(answer, visit) : null;
  }

  return unordered<Visit, Fetched>({
    run: fetchOne,
    maxRunning: concurrency,
    maxHeld: concurrency + MAX_UNREAD,
    maxHeldBytes: MAX_UNREAD_BYTES,
    outputBytes: (fetched) => fetched.body?.length ?? 0,
    signal: options.signal,
    async close() {
      for (const exchange of exchanges) exchange.fail('cancelled');
      connections.close();
    },
  });
}
