import { isRetryable } from '../http/retry.js';
import {
  type Answer,
  bareAnswer,
  barePage,
  type Details,
  firstHeader,
  type Lease,
  type Page,
  type Subrequest,
  type Validators,
} from '../records.js';
import { saysNothingOfPage } from '../store/losses.js';
import { followUpTo, MAX_RETURNS } from './follow-up.js';
import type { Host } from './hosts/host.js';
import type { Grant } from './hosts/host-queues.js';
import type { Task } from './hosts/task.js';
import type { Attempt } from './outages.js';
import type { Chain } from './redirect-chains.js';
import type { Scheduler } from './scheduler.js';

/** One attempt at a task. It holds the crawl, a page of the budgets and a slot of the host, and returns each once. */
export class TaskLease implements Lease {
  readonly crawl: Scheduler;
  readonly refusal: Answer | null;
  readonly subrequest: Subrequest | null;
  readonly needsRepair: boolean;
  readonly needsFreshConnection: boolean;
  readonly requestUrl: string | null;
  readonly validators: Validators | null;
  readonly #host: Host;
  readonly #task: Task;
  readonly #letGo: () => void;
  readonly #onClose: Grant['onClose'];
  #isOpen = true;
  #hasSlot: boolean;
  #cancel: (() => void) | undefined;
  #startedAt = 0;
  #answeredBy: Attempt['answeredBy'] = null;
  #setsCookie = false;
  #isRefused = false;
  #details: Details = {};

  constructor(scheduler: Scheduler, { host, task, refusal, onClose }: Grant) {
    this.crawl = scheduler;
    this.refusal = refusal;
    this.subrequest = task.subrequest;
    this.needsRepair = host.needsRepair;
    this.needsFreshConnection = task.needsFreshConnection;
    this.requestUrl = task.requestUrl;
    this.validators = task.validators;
    this.#host = host;
    this.#onClose = onClose;
    this.#task = task;
    this.#hasSlot = refusal === null;
    this.#letGo = scheduler.hold();
    if (task.subrequest) scheduler.budget.subrequests++;
    else scheduler.budget.reserve();
  }

  get isValid(): boolean {
    return this.crawl.mayRequest();
  }

  begin(cancel: () => void): boolean {
    this.#startedAt = performance.now();
    this.#answeredBy = this.crawl.outages.whatAnswered(this.#host, this.#task);
    // The host may have asked for a pause while the visit was on its way to the fetcher.
    const mustWait = this.#host.pace.givenUp !== null || this.#host.pace.pausedUntil > this.#startedAt;
    if (this.crawl.isRunning() && this.isValid && !mustWait) this.crawl.cancels.add((this.#cancel = cancel));
    else void this.putBack();
    return this.#isOpen;
  }

  release(answer: Answer): boolean {
    this.#details = {
      etag: firstHeader(answer.headers, 'etag'),
      lastModified: firstHeader(answer.headers, 'last-modified'),
      isRetryable: saysNothingOfPage(answer),
      detail: answer.detail,
    };
    const [host, task, { refusal, needsRepair: wasRepaired }] = [this.#host, this.#task, this];
    const attempt = { startedAt: this.#startedAt, endedAt: performance.now(), answeredBy: this.#answeredBy };
    if (!refusal && !answer.cached) this.#learnFrom(answer, attempt);
    if (host.pace.givenUp) this.crawl.warn(host.name, `given up: ${host.pace.givenUp.why}`);
    this.#setsCookie = answer.headers['set-cookie'] !== undefined;
    const isPage = answer.outcome === 'ok' && !this.subrequest;
    const followUp = isPage ? null : followUpTo({ host, task, refusal, answer, attempt, wasRepaired }, this.crawl);
    if (followUp) {
      void this.#close(false, followUp);
    } else {
      this.#freeSlot();
      this.crawl.advance();
    }
    return this.#isOpen;
  }

  async settle(page: Page, details?: Details): Promise<Page[]> {
    let done: Page[] = [];
    await this.#close(page.outcome === 'ok', async () => {
      const { sitemaps } = this.crawl.prechecks;
      Object.assign(this.#details, details, !sitemaps && { feeds: undefined });
      if (details?.feeds) sitemaps?.addFeeds(details.feeds);
      done = await this.#store(page);
    });
    return done;
  }

  putBack(): Promise<void> {
    return this.#close(false, () => this.crawl.hosts.enqueue(this.#task));
  }

  async skip(reason = 'dropped'): Promise<void> {
    const answer = bareAnswer('skipped', reason);
    const { subrequest, url } = this.#task;
    await this.#close(false, async () => {
      if (subrequest) await subrequest.finish(url, answer);
      else
        this.crawl.chains.emitLater(
          (await this.#store(barePage(this.#task, answer))).filter((page) => page.url !== url),
        );
    });
  }

  #learnFrom(answer: Answer, { startedAt, endedAt }: Attempt): void {
    const { pace } = this.#host;
    const isProbe = this.subrequest?.isProbe === true;
    // That robots.txt answers does not make up for pages that fail.
    if (answer.reason === 'cancelled' || answer.fault?.isShortage || (isProbe && !isRetryable(answer))) pace.noteEnd();
    else pace.note(answer, startedAt, this.#task.retries > 0 || isProbe || this.subrequest?.method === 'HEAD');
    this.#details.latencyMs = Math.round((endedAt - startedAt) * 10) / 10;
    if (answer.reason !== 'cancelled') this.crawl.outages.note(this.#host, this.#task, answer, startedAt);
  }

  /** Stores the page, and returns it with the redirects that led to it, or nothing while the chain goes on. */
  async #store(page: Page): Promise<Page[]> {
    const { activeHosts, chains, store, retrying } = this.crawl;
    if (this.#task.failure) retrying.delete(this.#task);
    const chain: Chain = chains.take(page.url) ?? { pages: [], hasCookie: false, returns: 0 };
    chain.hasCookie ||= this.#setsCookie;
    const start = chain.pages.find(({ url }) => page.redirectTo && store.naming.isNamed(page.redirectTo, url));
    const isVariant = start && page.redirectTo !== start.url && store.naming.isVariantOf(page.redirectTo!, start.url);
    const goesBack = start !== undefined && (chain.hasCookie || isVariant) && chain.returns < MAX_RETURNS;
    chain.variant = goesBack && isVariant ? page.redirectTo! : undefined;
    if (goesBack) {
      chain.pages.splice(chain.pages.indexOf(start), 1);
      chain.hasCookie = false;
      chain.returns++;
    }
    chain.pages.push(page);
    // The frontier may take the URL up as soon as it is queued, and looks here for the form to ask for.
    if (chain.variant) chains.hold(start!.url, { ...chain, pages: [] });
    if (goesBack) await store.reopen(start.url);
    const settled = await store.settle({ page, details: this.#details });
    this.#isRefused = settled === 'refused';
    if (this.#isRefused) return chain.pages.slice(0, -1);
    if (settled === 'stored' && !goesBack) return chain.pages;
    chains.hold(page.redirectTo!, chain);
    activeHosts.hurry(page.redirectTo!);
    return [];
  }

  #freeSlot(): void {
    if (this.#cancel) this.crawl.cancels.delete(this.#cancel);
    if (!this.#hasSlot) return;
    this.#hasSlot = false;
    this.#host.pace.giveBack();
    this.crawl.hosts.review(this.#host);
  }

  async #close(isPage: boolean, finish: () => Promise<void> | void): Promise<void> {
    if (!this.#isOpen) throw new Error(`the lease of ${this.#task.url} is closed already`);
    this.#isOpen = false;
    try {
      const finishing = finish();
      this.#freeSlot();
      await finishing;
    } catch (error) {
      this.crawl.fail(error as Error);
    }
    if (this.subrequest) this.crawl.budget.subrequests--;
    else this.crawl.budget.close(isPage && !this.#isRefused);
    this.crawl.hosts.close(this.#host, this.#task, isPage && !this.#isRefused);
    this.#onClose?.();
    this.#letGo();
  }
}

/** A URL that was tried gets its row, even if a limit took its retry away. */
export async function settleRetries({ retrying, store, chains, hosts, outages }: Scheduler): Promise<void> {
  const pages = [...retrying].map((task) =>
    barePage(task, task.ending ?? outages.lossOn(hosts.directory.hostOf(task.url)) ?? task.failure!),
  );
  retrying.clear();
  await Promise.all(pages.map((page) => store.settle({ page, details: {} })));
  chains.emitLater(pages);
}
