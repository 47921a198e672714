import { KEPT_FACTS } from '../core/facts/names.js';
import { type Answer, bodyOf } from '../core/http/messages.js';
import { type CrawlOptions, checkOptions, inherited, isRendering } from '../core/options/options.js';
import type { RunContext } from '../core/options/run-context.js';
import { type Arrival, bodyBytes, hasFurtherFields, UNSEEN, visitOf } from '../core/own-records.js';
import type { Fetched, Emitted, Visit } from '../core/records.js';
import type { Stage } from '../core/stream/record-streams.js';
import { unordered } from '../core/stream/unordered.js';
import type { Watched } from '../core/stream/watched.js';
import { SeedTrust } from '../core/url/seed-trust.js';
import { openTransport } from './open-transport.js';

/** No request starts while this many answers, or this many bytes of them, wait for the next stage. */
const MAX_UNREAD = 32;
const MAX_UNREAD_BYTES = 8 * 2 ** 20;

/**
 * Requests each visit, URL or record with a `url`, and emits a `Fetched` as soon as it is done. A failure is a record
 * like any other. Without a frontier there is no robots.txt, pace or retry, and a redirect is reported but not followed.
 */
export function fetchPages(options: CrawlOptions = {}): Stage<Emitted<Fetched>> {
  return fetcher(options, {});
}

/** @internal `fetchPages` within a run of our own. */
export function fetcher(options: CrawlOptions, context: RunContext): Stage<Emitted<Fetched>> {
  checkOptions(options);
  // It is opened at once, so that a bad proxy throws here, and again if the frontier turns out to have further options.
  let network = openTransport(options, context);
  let isFirst = true;
  const trust = new SeedTrust();
  const stage: Stage<Emitted<Fetched>> & Watched = unordered<Visit, Emitted<Fetched>>({
    async run(record) {
      const visit = visitOf('fetchPages', record, trust, isRendering(options));
      const all = isFirst ? inherited(options, visit.lease.crawl.options) : options;
      isFirst = false;
      if (all !== options) {
        network.close();
        network = openTransport(all, context);
      }
      const answer = await visit.lease.fetch(network.send, stage);
      if (!answer) return [];
      const isUnseen = stage.isReadByOwnStage() && visit.lease.crawl.resources !== null && !hasFurtherFields(visit);
      const fetched = isUnseen ? unseenOf(visit, answer) : fetchedOf(visit, answer);
      return [fetched as Emitted<Fetched>];
    },
    get maxRunning() {
      return network.concurrency;
    },
    get maxHeld() {
      return network.concurrency + MAX_UNREAD;
    },
    maxHeldBytes: MAX_UNREAD_BYTES,
    outputBytes: (record) => bodyBytes(record as Arrival),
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
  const { outcome, status, reason, redirectTo, headers, source, hash } = answer;
  const fetched = { ...visit, outcome, status, reason, redirectTo, headers, body: bodyOf(answer) };
  return { ...fetched, ...(source === 'cache' && { cached: true }), ...(hash && { hash }) };
}

function unseenOf({ url, depth, purpose, lease }: Visit, answer: Answer): Arrival {
  const { outcome, status, reason, redirectTo, headers, parts, source, hash, detail } = answer;
  const arrival: Arrival = {
    url,
    depth,
    purpose,
    lease,
    outcome,
    status,
    reason,
    redirectTo,
    headers,
    body: null,
    parts,
    source,
    hash,
    detail,
  };
  arrival[UNSEEN] = true;
  return arrival;
}
