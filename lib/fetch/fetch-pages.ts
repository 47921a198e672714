import { checkOptions } from '../option-rules.js';
import { type CrawlOptions, DEFAULTS, listOf, sparingWarner } from '../options.js';
import type { Answer, Fetched, Visit } from '../records.js';
import type { Stage } from '../stream/typed.js';
import { unordered } from '../stream/unordered.js';
import { hostOf } from '../url/names.js';
import { Connections } from './connections.js';
import { Cookies } from './cookies.js';
import { Dialer } from './dial.js';
import { Exchange } from './exchange.js';
import { requestHeaders } from './request-headers.js';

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
  const connections = new Connections(new Dialer(options), Math.max(concurrency, MIN_IDLE_CONNECTIONS));
  const exchanges = new Set<Exchange>();
  const cookies = new Cookies();
  const headersFor = requestHeaders(options);
  const warn = sparingWarner(options);

  async function fetchOne(visit: Visit): Promise<Fetched[]> {
    const { url, lease } = visit;
    let answer = lease.refusal;
    if (!answer) {
      let exchange: Exchange | undefined;
      if (!lease.begin(() => exchange?.cancel())) return [];
      const { errand, needsRepair } = lease;
      const { trust } = lease.crawl;
      const headers = headersFor(url, trust, cookies.headerFor(url));
      const start = performance.now();
      answer = await new Promise<Answer>((resolve) => {
        const request = { url, trust, needsRepair, headers, errand, timeoutMs, maxBodyBytes };
        exchanges.add((exchange = new Exchange(request, connections, resolve)));
      });
      exchanges.delete(exchange!);
      options.meter?.countRequest(performance.now() - start, answer.body?.length ?? 0);
      if (exchange!.advice) warn(hostOf(url), exchange!.advice);
      if (answer.headers['set-cookie']) cookies.remember(url, listOf(answer.headers['set-cookie']));
    }
    return lease.release(answer) ? [Object.assign(answer, visit)] : [];
  }

  return unordered<Visit, Fetched>({
    run: fetchOne,
    maxRunning: concurrency,
    maxHeld: concurrency + MAX_UNREAD,
    maxHeldBytes: MAX_UNREAD_BYTES,
    outputBytes: (fetched) => fetched.body?.length ?? 0,
    signal: options.signal,
    async close() {
      for (const exchange of exchanges) exchange.cancel();
      connections.close();
    },
  });
}
