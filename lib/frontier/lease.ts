import type { Listed } from '../core/collections/linked-list.js';
import { acceptsAny } from '../core/http/accepted.js';
import { PAGE_DETAILS } from '../core/http/evidence.js';
import {
  type Accept,
  type Answer,
  bareAnswer,
  bodyOf,
  type Cancellation,
  firstHeader,
  type OutgoingRequest,
  sendUnlessDropped,
  type Transport,
} from '../core/http/messages.js';
import { answerOf, answerTo } from '../core/http/response.js';
import { isRetryable } from '../core/http/retry.js';
import { pageOf, unreadFields } from '../core/own-records.js';
import { barePage, type Crawl, type Details, type Extracted, type Lease, type Page } from '../core/records.js';
import type { Watched } from '../core/stream/watched.js';
import { withoutFragment } from '../core/url/names.js';
import { gzippedBody, keptHash } from '../store/kept-body.js';
import { actionsOf, marksOf } from './actions.js';
import { summaryOf } from './checks/page-request.js';
import { followUpTo } from './follow-up.js';
import type { Grant } from './hosts/host-queues.js';
import type { Attempt } from './outages.js';
import type { Scheduler } from './scheduler.js';

/** One attempt at a task. It holds the crawl, a page of the budgets and a slot of the host, and returns each once. */
export class TaskLease implements Lease {
  wantsSketch = false;
  readonly #scheduler: Scheduler;
  readonly #grant: Grant;
  readonly #request: OutgoingRequest;
  readonly #watched: Listed<string>;
  readonly #unref: () => void;
  /** Without its body. Null until it has come. */
  #answer: Answer | null = null;
  #inFlight: Listed<Cancellation> | undefined;
  #isOpen = true;
  #hasSlot: boolean;
  #startedAt = 0;
  #answeredBy: Attempt['answeredBy'] = null;
  #isRefused = false;
  #lingering: Promise<boolean> | undefined;
  #details: Details = {};

  constructor(scheduler: Scheduler, grant: Grant) {
    const { url, requestUrl, depth, subrequest, validators, needsFreshConnection } = grant.task;
    this.#scheduler = scheduler;
    this.#grant = grant;
    this.#request = {
      url: withoutFragment(requestUrl ?? url),
      method: subrequest?.method ?? 'GET',
      headers: {},
      body: subrequest?.body,
      wantsAnyBody: subrequest?.purpose === 'resource',
      pageUrl: url,
      depth,
      trust: scheduler.trust,
      folders: scheduler.folders,
      accept: scheduler.options.accept,
      subrequest,
      validators,
      needsRepair: grant.host.needsRepair,
      needsFreshConnection,
      // A host that has never answered is dead rather than busy, and a long list has many of those.
      lingers: grant.host.health?.isSilent === false,
      control: {
        maySend: scheduler.mayRequest,
        cancel: undefined,
        claim: (address, onRoom) => this.#claim(address, onRoom),
      },
    };
    this.#hasSlot = grant.refusal === null;
    this.#unref = scheduler.ref();
    this.#watched = scheduler.watchdog.open(url);
    if (subrequest) scheduler.budget.subrequests++;
    else scheduler.budget.reserve();
    // A user's fetcher does not say when it starts.
    if (!scheduler.fetcher) this.#noteStart();
  }

  get crawl(): Crawl {
    return this.#scheduler;
  }

  async fetch(transport: Transport, fetcher: Watched): Promise<Answer | null> {
    const scheduler = this.#scheduler;
    const { host, refusal } = this.#grant;
    scheduler.fetcher = fetcher;
    if (refusal) return this.#release(refusal);
    this.#noteStart();
    // The host may have asked for a pause while the visit was on its way to the fetcher.
    const mustWait = host.pace.givenUp !== null || host.pace.pausedUntil > this.#startedAt;
    if (mustWait || !scheduler.isRunning() || !scheduler.mayRequest()) return this.complete(null).then(() => null);
    this.#inFlight = scheduler.inFlight.add(this.#request.control);
    return this.#release(await sendUnlessDropped(transport, this.#request));
  }

  async accept(record: Extracted, types?: Accept): Promise<Answer | null> {
    if (!acceptsAny(this.#request.accept)) this.#request.accept = types;
    if (!this.#answer) return this.#release(this.#grant.refusal ?? (await answerTo(this.#request, record)));
    // A record that says nothing of the answer, or claims a page that it does not have, leaves it as it came.
    const isSilent = (record.outcome ?? record.status) === undefined || (record.outcome === 'ok' && !record.body);
    return answerOf(this.#request.url, isSilent ? { ...record, ...this.#answer } : record, this.#request.accept);
  }

  async settle(result: Extracted | Promise<Extracted>): Promise<Page[]> {
    const scheduler = this.#scheduler;
    const unref = scheduler.ref();
    scheduler.watchdog.hasWorked = true;
    try {
      const found = await result;
      const answer = await this.accept(found);
      if (!answer) return [];
      const body = found.body ? bodyOf(answer) : null;
      const contentType = String(answer.headers['content-type'] ?? '');
      const { needs } = scheduler;
      const details: Details = body ? keptHash(body, needs) : {};
      if (body && needs.bodies && answer.outcome !== 'file') details.body = await gzippedBody(body, contentType);
      const page = pageOf(this.#grant.task, answer, found);
      const pages = await this.complete(page, { ...details, marks: marksOf(page) });
      for (const page of pages) scheduler.noteRead(page);
      return pages;
    } catch (error) {
      scheduler.fail(error as Error);
      throw error;
    } finally {
      unref();
    }
  }

  complete(page: Page | null, details?: Details): Promise<Page[]> {
    const { chains, hosts, store } = this.#scheduler;
    return this.#close(page?.outcome === 'ok', () => {
      const { task } = this.#grant;
      if (!page) return hosts.enqueue(task);
      if (task.subrequest) return task.subrequest.finish(task.url, this.#answer!, summaryOf(page, details));
      this.#describe(page, details);
      return chains.inOrder(page.url, page.redirectTo && store.naming.nameOf(page.redirectTo), () => this.#store(page));
    });
  }

  /** Adds what only the frontier knows to the details that the store gets. */
  #describe(page: Page, details: Details | undefined): void {
    const { prechecks, store, traps } = this.#scheduler;
    const { url, depth } = this.#grant.task;
    page.url = url;
    const { etag, lastModified, detail, latencyMs } = this.#details;
    const all: Details = (this.#details = { etag, lastModified, detail, latencyMs, ...details });
    if (details?.feeds && prechecks.sitemaps) prechecks.sitemaps.addFeeds(details.feeds);
    else all.feeds = undefined;
    // What the server sends may stay the same while its scripts bring other content, and a 304 would clear a detail.
    if (page.rendered || PAGE_DETAILS.has(all.detail)) all.etag = all.lastModified = undefined;
    if (page.redirectTo === null || depth !== 0) all.actions = actionsOf(page, all, this.#scheduler);
    if (page.outcome === 'ok' && !store.isRevisiting) all.isBarren = traps?.isBarren(page, all.sketch);
    if (store.tracksReading) all.unread = unreadFields(page);
  }

  async skip(reason = 'dropped'): Promise<void> {
    const answer = bareAnswer('skipped', reason);
    const { task } = this.#grant;
    await this.#close(false, async () => {
      if (task.subrequest) return task.subrequest.finish(task.url, answer);
      const pages = await this.#store(barePage(task, answer));
      this.#scheduler.emit(pages.filter(({ url }) => url !== task.url));
    });
  }

  #noteStart(): void {
    this.#startedAt = this.#scheduler.clock.now();
    this.#grant.task.subrequest?.onStart?.();
    this.#answeredBy = this.#scheduler.outages.whatAnswered(this.#grant.host, this.#grant.task);
  }

  /** Frees the host. Null means that the frontier kept the answer, and closed the lease. */
  #release(answer: Answer): Answer | null {
    const scheduler = this.#scheduler;
    const { host, task, refusal } = this.#grant;
    const { outcome, status, reason, redirectTo, headers } = answer;
    this.#answer = { outcome, status, reason, redirectTo, headers, parts: null };
    this.#lingering = answer.fault?.lingering;
    this.#details = {
      etag: firstHeader(headers, 'etag'),
      lastModified: firstHeader(headers, 'last-modified'),
      detail: answer.detail,
    };
    const attempt = { startedAt: this.#startedAt, endedAt: this.#scheduler.clock.now(), answeredBy: this.#answeredBy };
    if (!refusal && !answer.source) this.#learnFrom(answer, attempt);
    if (!refusal && (answer.source ?? 'folder') === 'folder' && reason !== 'cancelled')
      scheduler.onAnswer(answer, attempt.endedAt - attempt.startedAt);
    if (host.pace.givenUp) scheduler.warn(host.name, `given up: ${host.pace.givenUp.why}`);
    else if (reason === 'bot-challenge' && !task.subrequest)
      scheduler.warnOfWall(host.name, `it shuts the crawler out with a bot challenge, first at ${task.url}`);
    if (task.subrequest?.pageIn) answer.parts = task.subrequest.pageIn(answer);
    const isPage =
      outcome === 'ok' && (!task.subrequest || (task.subrequest.pageIn !== undefined && answer.parts !== null));
    // A folder has an end unless it holds an app, and a revisit finds no new URL.
    const mayBeEndless = answer.source !== 'folder' || scheduler.needs.routes;
    if (isPage && mayBeEndless && !task.subrequest && !scheduler.store.isRevisiting)
      this.wantsSketch = scheduler.traps?.wantsSketch(task.url, answer) ?? false;
    const wasRepaired = this.#request.needsRepair;
    const followUp = isPage ? null : followUpTo({ host, task, refusal, answer, attempt, wasRepaired }, scheduler);
    if (followUp) {
      void this.#close(false, followUp);
      return null;
    }
    this.#freeSlot();
    scheduler.advance();
    return answer;
  }

  #learnFrom(answer: Answer, { startedAt, endedAt }: Attempt): void {
    const { host, task } = this.#grant;
    const isProbe = task.subrequest?.isProbe === true;
    // That robots.txt answers does not make up for pages that fail.
    if (answer.reason === 'cancelled' || answer.fault?.isShortage || (isProbe && !isRetryable(answer)))
      host.pace.noteEnd();
    else host.pace.note(answer, startedAt, task.retries > 0 || isProbe || this.#request.method !== 'GET');
    this.#details.latencyMs = Math.round((endedAt - startedAt) * 10) / 10;
    if (answer.reason === 'cancelled') return;
    this.#scheduler.outages.note(host, task, answer, startedAt);
    this.#scheduler.shutOuts.note(host, task, answer, startedAt);
  }

  /** Stores the page, and returns it with the redirects that led to it, or nothing while the chain goes on. */
  async #store(page: Page): Promise<Page[]> {
    const { activeHosts, chains, onStored, store, retrying, watchdog } = this.#scheduler;
    watchdog.hasWorked = true;
    if (this.#grant.task.failure) retrying.delete(this.#grant.task);
    const chain = chains.extend(page, this.#answer?.headers['set-cookie'] !== undefined, store.naming);
    if (chain.goesBackTo) await store.reopen(chain.goesBackTo);
    const settled = await store.settle({ page, details: this.#details });
    this.#isRefused = settled === 'refused';
    if (this.#isRefused) return chain.pages.slice(0, -1);
    onStored(page, settled === 'awaited');
    if (settled === 'stored' && !chain.goesBackTo) return chain.pages;
    chains.hold(page.redirectTo!, chain);
    activeHosts.hurry(page.redirectTo!);
    return [];
  }

  #freeSlot(): void {
    this.#scheduler.inFlight.remove(this.#inFlight);
    if (!this.#hasSlot) return;
    this.#hasSlot = false;
    const { hosts, advance } = this.#scheduler;
    if (!this.#lingering) return hosts.free(this.#grant);
    // The server is still at work on the request, so another in its place would add to that work.
    void this.#lingering.then((hasEnded) => {
      this.#grant.host.health!.isSilent = !hasEnded;
      hosts.free(this.#grant);
      advance();
    });
  }

  #claim(address: string, onRoom?: () => void): boolean {
    const { hosts } = this.#scheduler;
    if (!this.#hasSlot || hosts.claim(this.#grant, address)) return true;
    if (onRoom) hosts.servers.whenFree(address, this, onRoom);
    return false;
  }

  async #close(isPage: boolean, finish: () => Promise<Page[] | void> | void): Promise<Page[]> {
    if (!this.#isOpen) throw new Error(`the lease of ${this.#grant.task.url} is closed already`);
    this.#isOpen = false;
    this.#scheduler.watchdog.close(this.#watched);
    let done: Page[] | void = undefined;
    try {
      const finishing = finish();
      this.#freeSlot();
      done = await finishing;
    } catch (error) {
      this.#scheduler.fail(error as Error);
    }
    this.#giveBack(isPage && !this.#isRefused);
    return done ?? [];
  }

  #giveBack(wasPage: boolean): void {
    const { budget, hosts } = this.#scheduler;
    const { host, task, onClose } = this.#grant;
    if (task.subrequest) budget.subrequests--;
    else budget.close(wasPage);
    hosts.close(host, task, wasPage);
    onClose?.();
    this.#unref();
  }
}
