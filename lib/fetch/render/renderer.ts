import { type Answer, bodyOf, firstHeader, plainRequest, sendUnlessDropped } from '../../core/http/messages.js';
import { InputError } from '../../core/input-error.js';
import { type CrawlOptions, checkOptions, DEFAULTS, inherited, sparingWarner } from '../../core/options/options.js';
import { type Arrival, bodyBytes, UNSEEN, visitOf } from '../../core/own-records.js';
import type { Crawl, Emitted, Fetched, Resources } from '../../core/records.js';
import type { Stage } from '../../core/stream/record-streams.js';
import { unordered } from '../../core/stream/unordered.js';
import { answerReaders, type Watched } from '../../core/stream/watched.js';
import { hostOf, originOf } from '../../core/url/names.js';
import { routeOf } from '../../core/url/route.js';
import { SeedTrust } from '../../core/url/seed-trust.js';
import type { Network } from '../network/network.js';
import { openTransport } from '../open-transport.js';
import { findBrowser } from './find-browser.js';
import type { SentPage, Supplier } from './page-traffic.js';
import { PageStuck, type Rendering, renderPage } from './render-page.js';
import { ResourceLoader } from './resource-loader.js';
import { Sampling } from './sampling.js';
import { TabPool, tabCount } from './tab-pool.js';

const HELD_A_TAB = 8;
const MAX_HELD_BYTES = 16 * 2 ** 20;

/** What a page's record gets in place of what the server sent. */
type Replacement = Partial<Answer & Pick<Fetched, 'rendered' | 'incomplete'>> & { isChanged: boolean };

const failed = (reason: string, detail?: string): Replacement => ({
  outcome: 'failed',
  reason,
  detail,
  parts: null,
  isChanged: true,
});

/**
 * Goes between `fetchPages` and `extractLinks`, and replaces the body of each page with what its scripts make of it.
 * `render` defaults to the frontier's, or else to `always`. What a page loads is requested through the frontier, if there is one.
 */
export function renderPages(options: CrawlOptions = {}): Stage<Emitted<Fetched>> {
  return renderer(options, 'always') as Stage<Emitted<Fetched>>;
}

/** @internal `fallback` holds where neither the stage nor the frontier has `render`. */
export function renderer(given: CrawlOptions, fallback: 'always' | 'never'): Stage<unknown> {
  checkOptions(given);
  // The frontier's are added when its first record comes.
  const options = { ...given };
  let isFirst = true;
  // A missing browser is an error before the first request, unless a state has yet to say that one is needed.
  if ((options.render ?? fallback) !== 'never') findBrowser(options.browser);
  // These are made only when they are needed, and so with the frontier's options too.
  let pool: TabPool | undefined;
  let loader: ResourceLoader | undefined;
  let network: Network | undefined;
  const maxBodyBytes = (): number => options.maxBodyBytes ?? DEFAULTS.maxBodyBytes;
  const sampling = new Sampling();
  const trust = new SeedTrust();
  const [warnOfPage, warnOfResource] = [sparingWarner(options), sparingWarner(options)];
  let frontier: Resources | null = null;
  let stopping: AbortSignal | undefined;

  async function run(arrival: Arrival): Promise<Arrival[]> {
    const record = visitOf('renderPages', arrival, trust, true) as Arrival;
    const isUnseen = record[UNSEEN];
    const { lease, url } = record;
    const { crawl } = lease;
    if (isFirst) Object.assign(options, inherited(given, crawl.options));
    isFirst = false;
    frontier = crawl.resources;
    const answer = isUnseen ? record : await lease.accept(record, options.accept);
    if (!answer) return [];
    const wanted = options.render ?? fallback;
    if (wanted === 'never') return [record];
    if (answer.redirectTo) return [{ ...record, redirectTo: withRouteOf(answer, url) }];
    if (answer.outcome === 'file' || !answer.parts || (record.body === undefined && !isUnseen)) return [record];

    const page = { url, headers: answer.headers, body: bodyOf(answer)! };
    const render = (isSample: boolean): Promise<Replacement> => replacementFor(page, crawl, isSample);
    const unref = crawl.ref();
    try {
      const replacement = await (wanted === 'auto' ? sampling.renderIfNeeded(url, page.body, render) : render(false));
      // Its requests may have been dropped, so it is left for a resume.
      if (replacement && crawl.stopping.aborted) return await lease.complete(null).then(() => []);
      if (!replacement) return [record];
      const { isChanged: _, parts = null, detail, ...fields } = replacement;
      const result = { outcome: answer.outcome, status: answer.status, reason: null, redirectTo: null, ...fields };
      return [{ ...record, ...result, ...(isUnseen ? { parts, detail } : { body: parts?.[0] ?? null }) }];
    } finally {
      unref();
    }
  }

  /** Requests what pages load where no frontier does. As with `fetchPages` alone, there is no robots.txt, pace or retry. */
  const withoutFrontier = (crawl: Crawl): Pick<Resources, 'request'> => ({
    request(url, subrequest) {
      subrequest.onStart?.();
      const { method = 'GET' } = subrequest;
      const request = { ...plainRequest(url, crawl.trust), method, subrequest, wantsAnyBody: true };
      sendUnlessDropped((network ??= openTransport(options)).send, request).then(
        (answer) => subrequest.finish(url, answer),
        (error: Error) => stage.destroy(error),
      );
    },
  });

  async function replacementFor(page: SentPage, crawl: Crawl, isSample: boolean): Promise<Replacement> {
    const { url } = page;
    const tabs = (pool ??= new TabPool(options));
    loader ??= new ResourceLoader(maxBodyBytes());
    if (!stopping) (stopping = crawl.stopping).addEventListener('abort', () => void tabs.close());
    const supplier: Supplier = {
      load: (resource) => loader!.load(resource, crawl.resources ?? withoutFrontier(crawl)),
      hasDelay: Boolean(options.delayMs),
      onMissing: (missing, cause) => warnOfResource(hostOf(missing), `pages are rendered without ${missing}: ${cause}`),
    };
    // A crash may be another page's doing, and a failed request may pass, so a page gets a second try.
    for (let attempt = 1; !crawl.stopping.aborted && !stage.destroyed; attempt++) {
      try {
        const rendering = await tabs.use(originOf(url), (tab) => renderPage(tab, page, supplier, options, isSample));
        if (attempt > 1 || !rendering.failure?.isEmpty || options.retries === 0) return judged(page, rendering);
      } catch (error) {
        if (error instanceof InputError) throw error;
        if (crawl.stopping.aborted || (attempt === 1 && !(error instanceof PageStuck))) continue;
        warnOfPage(url, `unreadable: ${(error as Error).message}`);
        return failed('unreadable', (error as Error).message);
      }
    }
    return failed('cancelled');
  }

  function judged({ url, headers }: SentPage, rendering: Rendering): Replacement {
    const { html, redirectTo, shortfall, failure, isChanged } = rendering;
    if (redirectTo) return { outcome: 'redirect', redirectTo, rendered: true, isChanged };
    if (html === null || Buffer.byteLength(html) > maxBodyBytes()) return failed('too-large');
    if (failure) warnOfPage(url, `${failure.isEmpty ? 'empty' : 'rendered only in part'}, since ${failure.cause}`);
    else if (shortfall) warnOfPage(url, `read as it stood, since ${shortfall}`);
    if (failure?.isEmpty) return failed('empty-shell', failure.cause);
    const parts = [Buffer.from(html)];
    const replacement = {
      headers: { ...headers, 'content-type': 'text/html; charset=utf-8' },
      parts,
      rendered: true,
      isChanged,
    };
    return failure ? { ...replacement, incomplete: 'rendering' } : replacement;
  }

  const stage: Stage<unknown> & Watched = unordered<Arrival, Arrival>({
    run,
    get maxRunning() {
      return this.maxHeld;
    },
    get maxHeld() {
      return HELD_A_TAB * tabCount(options);
    },
    maxHeldBytes: MAX_HELD_BYTES,
    mustAdmit: (record) => Boolean(record.lease?.crawl?.resources),
    onFull: (isFull) => frontier?.pausePages(isFull),
    inputBytes: bodyBytes,
    outputBytes: bodyBytes,
    async close() {
      network?.close();
      await pool?.close();
    },
    signal: options.signal,
  });
  answerReaders.set(stage, () => stage.isReadByOwnStage());
  return stage;
}

/** As in a browser, a redirect keeps the route unless it names its own. */
function withRouteOf({ redirectTo, headers }: Answer, url: string): string {
  return redirectTo!.includes('#')
    ? redirectTo!
    : redirectTo! + (routeOf(firstHeader(headers, 'location') ?? '') || routeOf(url));
}
