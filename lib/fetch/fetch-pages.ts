import { type Answer, bodyOf, lengthOf } from '../http/messages.js';
import { type CrawlOptions, checkOptions } from '../options/options.js';
import { type UrlRecord, visitOf } from '../own-records.js';
import type { Fetched, Visit } from '../records.js';
import type { Stage } from '../stream/typed.js';
import { unordered } from '../stream/unordered.js';
import type { Watched } from '../stream/watched.js';
import { SeedTrust } from '../url/seed-trust.js';
import { network } from './network/network.js';
import { WRAPPERS } from './transports/list.js';

/** No request starts while this many answers, or this many bytes of them, wait for the next stage. */
const MAX_UNREAD = 32;
const MAX_UNREAD_BYTES = 8 * 2 ** 20;

/**
 * Requests each visit, URL or record with a `url`, and emits a `Fetched` as soon as it is done. A failure is a record
 * like any other. Without a frontier there is no robots.txt, pace or retry, and a redirect is reported but not followed.
 */
export function fetchPages(options: CrawlOptions = {}): Stage<Fetched> {
  const trust = new SeedTrust();
  return fetcher(
    options,
    (record: UrlRecord) => visitOf('fetchPages', record, trust),
    (visit, answer): Fetched => {
      const { outcome, status, reason, redirectTo, headers, cached, hash } = answer;
      const { cached: _cached, hash: _hash, ...fields } = visit as Fetched;
      const body = bodyOf(answer);
      return {
        ...fields,
        outcome,
        status,
        reason,
        redirectTo,
        headers,
        body,
        ...(cached && { cached }),
        ...(hash && { hash }),
      };
    },
    ({ body }) => body?.length ?? 0,
  );
}

/** The same right before our own extractor, which takes the answer as it is. */
export function joinedFetcher(options: CrawlOptions): Stage<Visit & Answer> {
  return fetcher(
    options,
    (visit: Visit) => visit,
    (visit, answer) => Object.assign(answer, visit),
    ({ parts }) => lengthOf(parts),
  );
}

function fetcher<In, Out>(
  options: CrawlOptions,
  visitFor: (record: In) => Visit,
  recordFor: (visit: Visit, answer: Answer) => Out,
  outputBytes: (record: Out) => number,
): Stage<Out> {
  checkOptions(options);
  const { send, concurrency, close } = network(options);
  const closers = [close];
  const transport = WRAPPERS.reduceRight((next, wrap) => wrap(next, options, (closer) => closers.push(closer)), send);
  const stage: Stage<Out> & Watched = unordered<In, Out>({
    async run(record) {
      const visit = visitFor(record);
      const answer = await visit.lease.fetch(transport, stage);
      return answer ? [recordFor(visit, answer)] : [];
    },
    maxRunning: concurrency,
    maxHeld: concurrency + MAX_UNREAD,
    maxHeldBytes: MAX_UNREAD_BYTES,
    outputBytes,
    signal: options.signal,
    close: async () => closers.forEach((closer) => closer()),
  });
  return stage;
}
