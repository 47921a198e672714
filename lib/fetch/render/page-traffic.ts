import { setMaxListeners } from 'node:events';
import type { Protocol } from 'devtools-protocol';
import { isLost } from '../../core/http/evidence.js';
import { causeOf, type ResponseHeaders } from '../../core/http/messages.js';
import { isRetryable } from '../../core/http/retry.js';
import { withoutFragment } from '../../core/url/names.js';
import { resolveLink } from '../../core/url/resolve-link.js';
import { routeOf } from '../../core/url/route.js';
import { pageHeaders, resourceHeaders, wantedBy } from './browser-messages.js';
import type { Deadline } from './deadline.js';
import { BLOCK_LOADED } from './in-page.js';
import type { Loading, Wanted } from './resource-loader.js';
import type { Tab, TabListener } from './tab.js';

const MAX_REQUESTS = 1000;
/** A page that asks for one URL more often is polling. Its clock runs fast, so the server would get a burst. */
const MAX_REPEATS = 3;
/** The same where each poll has a query of its own. */
const MAX_DATA_REQUESTS_A_PATH = 30;

const pathOf = (url: string): string => url.split('?', 1)[0]!;

export interface SentPage {
  url: string;
  headers: ResponseHeaders;
  body: Buffer;
}

export interface Supplier {
  load(wanted: Wanted): Loading;
  /** Whether a wait for another site's turn may be one for `--delay`. */
  hasDelay: boolean;
  onMissing(url: string, cause: string): void;
}

/** Answers the requests of one page in a tab. */
export class PageTraffic implements TabListener {
  /** Where a script has sent the page. */
  redirectTo: string | null = null;
  isLoaded = false;
  /** How many further blocks a list has loaded. */
  blocks = 0;
  /** Requests that failed in a way that may pass, so that the page may lack what they would have brought. */
  readonly failures: { url: string; cause: string; isCrossSite: boolean }[] = [];
  readonly #tab: Tab;
  readonly #page: SentPage;
  readonly #supplier: Supplier;
  readonly #deadline: Deadline;
  readonly #ending = new AbortController();
  readonly #counts = new Map<string, number>();
  /** For each open request, whether it waits for the pace. */
  readonly #open = new Map<string, boolean>();
  /** For each open request, its URL less the query. */
  readonly #paths = new Map<string, string>();
  #requests = 0;

  constructor(tab: Tab, page: SentPage, supplier: Supplier, deadline: Deadline) {
    this.#tab = tab;
    this.#page = page;
    this.#supplier = supplier;
    this.#deadline = deadline;
    setMaxListeners(MAX_REQUESTS, this.#ending.signal);
  }

  onRequest(event: Protocol.Fetch.RequestPausedEvent): void {
    const { requestId, resourceType } = event;
    const { url, headers, body } = this.#page;
    if (!this.isLoaded) {
      this.isLoaded = resourceType === 'Document';
      return this.isLoaded
        ? this.#tab.answer(requestId, 200, pageHeaders(headers, body), body)
        : this.#tab.refuse(requestId);
    }
    if (event.request.method === BLOCK_LOADED) this.blocks++;
    const wanted = this.#ending.signal.aborted ? null : wantedBy(url, event, this.#ending.signal);
    if (wanted && this.#isWithinLimits(wanted)) void this.#supply(requestId, wanted);
    else this.#tab.refuse(requestId);
  }

  /** A refresh stays a link, as it is without a browser. */
  onNavigation({ frameId, url, reason, disposition }: Protocol.Page.FrameRequestedNavigationEvent): void {
    const isOwn = this.isLoaded && frameId === this.#tab.frameId && disposition === 'currentTab';
    const target = isOwn && reason === 'scriptInitiated' ? resolveLink(url) : null;
    if (target === null || target === withoutFragment(this.#page.url)) return;
    this.redirectTo ??= target + routeOf(url);
    this.end();
  }

  get hasOpenRequests(): boolean {
    return this.#open.size > 0;
  }

  /** Fails what is open and what is still to come. */
  end(): void {
    this.#ending.abort();
    this.#deadline.waitsFor = 'browser';
    for (const requestId of this.#open.keys()) this.#tab.refuse(requestId);
    this.#open.clear();
  }

  #isWithinLimits({ url, method, body, isCode }: Wanted): boolean {
    // A poll waits for its last answer, as the clock does. So requests that are open together count as one.
    const step = [...this.#paths.values()].includes(pathOf(url)) ? 0 : 1;
    const count = (key: string): number => this.#counts.set(key, (this.#counts.get(key) ?? 0) + step).get(key)!;
    if (count(`${method} ${url} ${body?.toString('latin1')}`) > MAX_REPEATS) return false;
    if (!isCode && count(pathOf(url)) > MAX_DATA_REQUESTS_A_PATH) {
      this.#supplier.onMissing(url, `the page asks for that path over ${MAX_DATA_REQUESTS_A_PATH} times`);
      return false;
    }
    if (++this.#requests === MAX_REQUESTS + 1)
      this.#supplier.onMissing(url, `the page makes over ${MAX_REQUESTS} requests`);
    return this.#requests <= MAX_REQUESTS;
  }

  async #supply(requestId: string, wanted: Wanted): Promise<void> {
    const note = (isWaiting: boolean | null): void => {
      if (this.#ending.signal.aborted) return;
      if (isWaiting === null) this.#open.delete(requestId);
      else this.#open.set(requestId, isWaiting);
      const waits = [...this.#open.values()];
      this.#deadline.waitsFor = waits.length === 0 ? 'browser' : waits.every(Boolean) ? 'pace' : 'server';
    };
    this.#paths.set(requestId, pathOf(wanted.url));
    const { started, loaded } = this.#supplier.load(wanted);
    // Another site may keep us waiting for its robots.txt, and need never answer.
    note(!wanted.isCrossSite || this.#supplier.hasDelay);
    await started;
    note(false);
    const resource = await loaded;
    this.#paths.delete(requestId);
    if (this.#ending.signal.aborted) return;
    note(null);
    const { answer, body } = resource;
    if (isRetryable(answer) || isLost(answer) || (answer.reason === 'bad-response' && !wanted.isCrossSite))
      this.failures.push({ url: wanted.url, cause: causeOf(answer), isCrossSite: wanted.isCrossSite });
    // An error status is an answer that a page may expect for data, but not for its code.
    if (wanted.isCode && answer.reason === 'http-status') this.#supplier.onMissing(wanted.url, causeOf(answer));
    if (answer.reason === null || answer.reason === 'http-status')
      return this.#tab.answer(requestId, answer.status!, resourceHeaders(resource), body);
    if (answer.reason !== 'cancelled') this.#supplier.onMissing(wanted.url, causeOf(answer));
    this.#tab.refuse(requestId);
  }
}
