import { type CrawlOptions, DEFAULTS, listOf, sparingWarner } from '../options/options.js';
import { checkOptions } from '../options/rules.js';
import type { Answer, Fetched, Visit } from '../records.js';
import { bodyParts, lengthOf } from '../stream/split-body.js';
import type { Stage } from '../stream/typed.js';
import { unordered } from '../stream/unordered.js';
import { hostOf } from '../url/names.js';
import { Connections } from './network/connections.js';
import { Dialer } from './network/dial.js';
import { Exchange } from './network/exchange.js';
import { openFileLimit, socketLimits } from './network/socket-limit.js';
import { PageCache } from './transports/cache.js';
import { Cookies } from './transports/cookies.js';
import { requestHeaders } from './transports/headers.js';
import { WarcFile } from './transports/warc-file.js';
import { exchangeRecords } from './transports/warc-records.js';

/** No request starts while this many answers, or this many bytes of them, wait for the next stage. */
const MAX_UNREAD = 32;
const MAX_UNREAD_BYTES = 8 * 2 ** 20;

/** Requests each `Visit` and emits a `Fetched` as soon as it is done. A failure is a record like any other. */
export function fetchPages(options: CrawlOptions = {}): Stage<Fetched> {
  checkOptions(options);
  const fileLimit = openFileLimit();
  const limits = socketLimits(options, fileLimit);
  const { concurrency } = limits;
  const timeoutMs = options.timeoutMs ?? DEFAULTS.timeoutMs;
  const maxBodyBytes = options.maxBodyBytes ?? DEFAULTS.maxBodyBytes;
  const warn = sparingWarner(options);
  const warnOfFiles = (message: string): void => warn('this machine', `${message}; ulimit -n allows more`);
  const fitting = `${fileLimit} files may be open, so`;
  const connections = new Connections(new Dialer(options), limits, () =>
    warnOfFiles(`${fitting} at most ${limits.maxOpen} connections are`),
  );
  if (concurrency < (options.concurrency ?? DEFAULTS.concurrency))
    warnOfFiles(`${fitting} the concurrency is ${concurrency}`);
  const exchanges = new Set<Exchange>();
  const cookies = new Cookies();
  const headersFor = requestHeaders(options);

  const cache = (options.save ?? options.cache) === undefined ? null : new PageCache(options);
  const warc = options.warc === undefined ? null : new WarcFile(options.warc);

  /** Null if the frontier took the visit back. */
  async function request(visit: Visit): Promise<Answer | null> {
    const { lease } = visit;
    const url = lease.requestUrl ?? visit.url;
    warc?.open();
    let exchange: Exchange | undefined;
    if (stage.destroyed || !lease.begin(() => exchange?.cancel())) return null;
    const { subrequest, needsRepair, needsFreshConnection } = lease;
    const headers = headersFor(visit, cookies.headerFor(url));
    const start = performance.now();
    const answer = await new Promise<Answer>((resolve) => {
      const [isConditional, isRecorded] = [lease.validators !== null, warc !== null];
      const { trust } = lease.crawl;
      const details = {
        url,
        trust,
        needsRepair,
        needsFreshConnection,
        headers,
        subrequest,
        lease,
        isConditional,
        isRecorded,
        timeoutMs,
        maxBodyBytes,
      };
      exchanges.add((exchange = new Exchange(details, connections, resolve)));
    });
    const { advice, transcript } = exchange!;
    exchanges.delete(exchange!);
    options.meter?.countRequest(performance.now() - start, lengthOf(bodyParts(answer)));
    if (answer.fault?.isShortage) {
      connections.keepIdle(0);
      warnOfFiles(advice!);
    } else if (advice) {
      warn(hostOf(url), advice);
    }
    if (answer.headers['set-cookie']) cookies.remember(url, listOf(answer.headers['set-cookie']));
    if (transcript) await warc!.append(exchangeRecords(subrequest?.method ?? 'GET', url, headers, transcript));
    return answer;
  }

  async function fetchOne(visit: Visit): Promise<Fetched[]> {
    const answer = visit.lease.refusal ?? (cache && (await cache.load(visit))) ?? (await request(visit));
    if (!answer || !visit.lease.release(answer)) return [];
    if (cache) await cache.save(visit, answer);
    return [Object.assign(answer, visit)];
  }

  const stage = unordered<Visit, Fetched>({
    run: fetchOne,
    maxRunning: concurrency,
    maxHeld: concurrency + MAX_UNREAD,
    maxHeldBytes: MAX_UNREAD_BYTES,
    outputBytes: (fetched) => lengthOf(bodyParts(fetched)),
    signal: options.signal,
    async close() {
      for (const exchange of exchanges) exchange.cancel();
      connections.close();
      warc?.close();
    },
  });
  return stage;
}
