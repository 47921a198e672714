import { DEFAULTS } from '../options.js';
import {
  type Answer,
  bareAnswer,
  barePage,
  type Details,
  type Errand,
  firstHeader,
  type Lease,
  type Page,
  type Validators,
} from '../records.js';
import type { Host } from './host.js';
import type { Grant } from './host-queues.js';
import type { Lessor } from './lessor.js';
import type { Chain } from './redirect-chains.js';
import { backoffMs, mayPass, saysNothingOfPage } from './retry.js';
import { errandTask, type Task } from './task.js';

/** RFC 9309 asks for at least five, whatever the limit for pages. */
const MAX_ERRAND_REDIRECTS = 10;
/** How often a URL is asked for again because its redirects came back with a cookie. */
const MAX_RETURNS = 2;

/** One attempt at a task. It holds the crawl, a page of the budgets and a slot of the host, and returns each once. */
export class TaskLease implements Lease {
  readonly crawl: Lessor;
  readonly refusal: Answer | null;
  readonly errand: Errand | null;
  readonly needsRepair: boolean;
  readonly validators: Validators | null;
  readonly #host: Host;
  readonly #task: Task;
  readonly #letGo: () => void;
  readonly #onClose: Grant['onClose'];
  #isOpen = true;
  #hasSlot: boolean;
  #cancel: (() => void) | undefined;
  #startedAt = 0;
  #setsCookie = false;
  #isRefused = false;
  #details: Details = {};

  constructor(lessor: Lessor, { host, task, refusal, onClose }: Grant) {
    this.crawl = lessor;
    this.refusal = refusal;
    this.errand = task.errand;
    this.needsRepair = host.needsRepair;
    this.validators = task.validators;
    this.#host = host;
    this.#onClose = onClose;
    this.#task = task;
    this.#hasSlot = refusal === null;
    this.#letGo = lessor.hold();
    host.domain.openLeases++;
    if (task.errand) lessor.budget.errands++;
    else lessor.budget.reserve();
  }

  get isValid(): boolean {
    return this.crawl.mayRequest();
  }

  begin(cancel: () => void): boolean {
    this.#startedAt = performance.now();
    // The host may have asked for a pause while the visit was on its way to the fetcher.
    const mustWait = this.#host.pace.givenUp !== null || this.#host.pace.pausedUntil > this.#startedAt;
    if (this.crawl.isRunning() && this.isValid && !mustWait) this.crawl.cancels.add((this.#cancel = cancel));
    else void this.#close(false, () => this.crawl.hosts.enqueue(this.#task));
    return this.#isOpen;
  }

  release(answer: Answer): boolean {
    const { pace, name } = this.#host;
    this.#details = {
      etag: firstHeader(answer.headers, 'etag'),
      lastModified: firstHeader(answer.headers, 'last-modified'),
      mayPass: saysNothingOfPage(answer),
      detail: answer.detail,
    };
    if (answer.reason === 'cancelled') {
      pace.noteCancelled();
    } else if (!this.refusal && !answer.cached) {
      this.#details.latencyMs = Math.round((performance.now() - this.#startedAt) * 10) / 10;
      pace.note(answer, this.#startedAt, this.#task.retries > 0 || this.errand?.method === 'HEAD');
      if (pace.givenUp) this.crawl.warn(name, `given up: ${pace.givenUp.why}`);
    }
    this.#setsCookie = answer.headers['set-cookie'] !== undefined;
    const sequel = answer.outcome === 'ok' && !this.errand ? null : this.#sequelTo(answer);
    if (sequel) {
      void this.#close(false, sequel);
    } else {
      this.#freeSlot();
      this.crawl.advance();
    }
    return this.#isOpen;
  }

  async settle(page: Page, details?: Details): Promise<Page[]> {
    let done: Page[] = [];
    await this.#close(page.outcome === 'ok', async () => {
      const { sitemaps } = this.crawl.screening;
      Object.assign(this.#details, details, !sitemaps && { feeds: undefined });
      if (details?.feeds) sitemaps?.addFeeds(details.feeds);
      done = await this.#store(page);
    });
    return done;
  }

  async skip(reason = 'dropped'): Promise<void> {
    const answer = bareAnswer('skipped', reason);
    const { errand, url } = this.#task;
    await this.#close(false, async () => {
      if (errand) await errand.finish(url, answer);
      else
        this.crawl.chains.strand((await this.#store(barePage(this.#task, answer))).filter((page) => page.url !== url));
    });
  }

  /** What the frontier does with an answer in place of passing it on, if anything. */
  #sequelTo(answer: Answer): (() => Promise<void> | void) | null {
    const { hosts, ledger, options, retrying } = this.crawl;
    const task = this.#task;
    const { url, errand, fallbackUrl } = task;
    const again = (afterMs?: number) => (): void => {
      task.failure = { ...bareAnswer(answer.outcome, answer.reason, answer.status), redirectTo: answer.redirectTo };
      if (!errand && !options.state) retrying.add(task);
      hosts.enqueue(task, afterMs);
    };
    // The crawl may go on: with its checks, or under a renewed lease.
    if (answer.reason === 'cancelled') return () => hosts.enqueue(task);
    if (fallbackUrl && answer.fault?.isUnreached) {
      retrying.delete(task);
      return () => ledger.fallBack(url, fallbackUrl);
    }
    if (answer.fault?.isMalformed && !this.needsRepair && !this.refusal) {
      this.#host.needsRepair = true;
      return again();
    }
    const mayRetry = !this.refusal && !this.#host.pace.givenUp && task.retries < (options.retries ?? DEFAULTS.retries);
    if (mayRetry && mayPass(answer) && errand?.method !== 'HEAD' && !(errand && this.#isProbe(answer))) {
      const waitMs = backoffMs(task.retries++);
      return again(answer.fault?.isStale ? 0 : waitMs);
    }
    const target = this.refusal ? null : answer.redirectTo;
    if (errand && target && task.redirects < MAX_ERRAND_REDIRECTS && errand.mayFollow(target)) {
      return () => hosts.enqueue(errandTask(target, errand, task.redirects + 1));
    }
    if (errand) return () => errand.finish(url, answer);
    if (target && this.#setsCookie && ledger.nameOf(target) === url && task.redirects++ < MAX_RETURNS) return again();
    return null;
  }

  /** Whether an errand only found that https is not there, on a host with a seed that can fall back at once. */
  #isProbe({ fault }: Answer): boolean {
    return fault?.isUnreached === true && this.#task.url.startsWith('https:') && this.#host.mayFallBack;
  }

  /** Stores the page, and returns it with the redirects that led to it, or nothing while the chain goes on. */
  async #store(page: Page): Promise<Page[]> {
    const { chains, ledger, retrying } = this.crawl;
    if (this.#task.failure) retrying.delete(this.#task);
    const chain: Chain = chains.take(page.url) ?? { pages: [], hasCookie: false, returns: 0 };
    chain.hasCookie ||= this.#setsCookie;
    const target = page.redirectTo && ledger.nameOf(page.redirectTo);
    const start = chain.pages.findIndex(({ url }) => url === target);
    const goesBack = start >= 0 && chain.hasCookie && chain.returns < MAX_RETURNS;
    if (goesBack) {
      chain.pages.splice(start, 1);
      chain.hasCookie = false;
      chain.returns++;
    }
    chain.pages.push(page);
    if (goesBack) await ledger.reopen(target!);
    const settled = await ledger.settle({ page, details: this.#details });
    this.#isRefused = settled === 'refused';
    if (this.#isRefused) return chain.pages.slice(0, -1);
    if (settled === 'stored' && !goesBack) return chain.pages;
    chains.hold(target!, chain);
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
    if (this.errand) {
      this.crawl.budget.errands--;
    } else {
      this.crawl.budget.close(isPage && !this.#isRefused);
      this.crawl.hosts.close(this.#host, isPage && !this.#isRefused);
    }
    this.#host.domain.openLeases--;
    this.#onClose?.();
    this.#letGo();
  }
}

/** A URL that was tried gets its row, even if a limit took its retry away. */
export async function settleRetries({ retrying, ledger, chains }: Lessor): Promise<void> {
  const pages = [...retrying].map((task) => barePage(task, task.failure!));
  retrying.clear();
  await Promise.all(pages.map((page) => ledger.settle({ page, details: {} })));
  chains.strand(pages);
}
