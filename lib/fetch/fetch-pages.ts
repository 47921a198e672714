import { KEPT_FACTS } from '../facts/list.js';
import { type Accept, type Answer, bodyOf, lengthOf } from '../http/messages.js';
import { type CrawlOptions, checkOptions, inherited, isRendering } from '../options/options.js';
import { visitOf } from '../own-records.js';
import type { Fetched, OrFile, Visit } from '../records.js';
import type { Stage } from '../stream/typed.js';
import { unordered } from '../stream/unordered.js';
import type { Watched } from '../stream/watched.js';
import { SeedTrust } from '../url/seed-trust.js';
import { openTransport } from './open-transport.js';

/** No request starts while this many answers, or this many bytes of them, wait for the next stage. */
const MAX_UNREAD = 32;
const MAX_UNREAD_BYTES = 8 * 2 ** 20;

/**
 * Requests each visit, URL or record with a `url`, and emits a `Fetched` as soon as it is done. A failure is a record
 * like any other. Without a frontier there is no robots.txt, pace or retry, and a redirect is reported but not followed.
 */
export function fetchPages<Types extends Accept = never>(
  options: CrawlOptions & { accept?: Types } = {},
): Stage<OrFile<Fetched, Types>> {
  return fetcher(options, false) as Stage<OrFile<Fetched, Types>>;
}

/** `isJoined` says that our frontier comes before and our extractor behind, which takes the answer as it is. */
export function fetcher(options: CrawlOptions, isJoined: boolean): Stage<unknown> {
  checkOptions(options);
  // It is opened at once, so that a bad proxy throws here, and again if the frontier turns out to have further options.
  let network = openTransport(options);
  let isFirst = true;
  const trust = new SeedTrust();
  const stage: Stage<unknown> & Watched = unordered<Visit, Partial<Fetched & Answer>>({
    async run(record) {
      const visit = isJoined ? record : visitOf('fetchPages', record, trust, isRendering(options));
      const all = isFirst ? inherited(options, visit.lease.crawl.options) : options;
      isFirst = false;
      if (all !== options) {
        network.close();
        network = openTransport(all);
      }
      const answer = await visit.lease.fetch(network.send, stage);
      return answer ? [isJoined ? Object.assign(answer, visit) : fetchedOf(visit, answer)] : [];
    },
    get maxRunning() {
      return network.concurrency;
    },
    get maxHeld() {
      return network.concurrency + MAX_UNREAD;
    },
    maxHeldBytes: MAX_UNREAD_BYTES,
    outputBytes: ({ body, parts }) => body?.length ?? lengthOf(isJoined ? parts : null),
    signal: options.signal,
    close: async () => network.close(),
  });
  return stage;
}

/** The record may be a `Page` of an earlier crawl, of which only the user's own fields still hold. */
function fetchedOf(record: Visit, answer: Answer): Fetched {
  const stale = ['cached', 'hash', 'rendered', 'incomplete', ...('links' in record ? KEPT_FACTS : [])];
  const visit = Object.fromEntries(
    Object.entries(record).filter(([name]) => !stale.includes(name)),
  ) as unknown as Visit;
  const { outcome, status, reason, redirectTo, headers, cached, hash } = answer;
  const fetched = { ...visit, outcome, status, reason, redirectTo, headers, body: bodyOf(answer) };
  return { ...fetched, ...(cached && { cached }), ...(hash && { hash }) };
}
