import { readFileSync } from 'node:fs';
import type { Protocol } from 'devtools-protocol';
import { libFile } from '../../core/files/package-files.js';
import type { Session } from './devtools.js';
import type { InPage } from './in-page.js';

/** That of a desktop, since many sites leave their menus out on a phone. */
const VIEWPORT = { width: 1280, height: 1024, deviceScaleFactor: 1, mobile: false };
const STORAGE = 'cookies,local_storage,indexeddb,cache_storage,file_systems,storage_buckets';

const scripts: Record<string, string> = {};
const scriptOf = (name: 'prepare' | 'read'): string =>
  (scripts[name] ??= readFileSync(libFile(`fetch/render/page/${name}.js`), 'utf8'));

/** What the page in a tab does. */
export interface TabListener {
  onRequest(request: Protocol.Fetch.RequestPausedEvent): void;
  onNavigation(navigation: Protocol.Page.FrameRequestedNavigationEvent): void;
}

/** A tab with storage of its own, for the pages of one origin, one after another. All its requests wait for its listener. */
export class Tab {
  readonly origin: string;
  readonly frameId: string;
  readonly session: Session;
  listener: TabListener | null = null;
  pages = 0;
  isLost = false;
  readonly #browser: Session;
  readonly #contextId: string;
  #onLost: ((error: Error) => void) | null = null;

  static async open(browser: Session, origin: string, userAgent: string): Promise<Tab> {
    const { browserContextId } = await browser.send('Target.createBrowserContext');
    await browser.send('Browser.setDownloadBehavior', { behavior: 'deny', browserContextId });
    const target = { url: 'about:blank', browserContextId };
    // A hidden tab has no window, whose bars would cost as much as the pages. Not every browser has such tabs.
    const { targetId } = await browser
      .send('Target.createTarget', { ...target, hidden: true })
      .catch(() => browser.send('Target.createTarget', target));
    const session = await browser.attach(targetId);
    const tab = new Tab(browser, session, browserContextId, targetId, origin);
    await Promise.all([
      session.send('Fetch.enable', {}),
      session.send('Page.enable', {}),
      session.send('Page.addScriptToEvaluateOnNewDocument', { source: `(() => {${scriptOf('prepare')}})()` }),
      session.send('Inspector.enable'),
      session.send('Emulation.setUserAgentOverride', { userAgent }),
      session.send('Emulation.setDeviceMetricsOverride', VIEWPORT),
    ]);
    return tab;
  }

  private constructor(browser: Session, session: Session, contextId: string, frameId: string, origin: string) {
    this.#browser = browser;
    this.session = session;
    this.#contextId = contextId;
    this.frameId = frameId;
    this.origin = origin;
    session.on('Inspector.detached', ({ reason }) => this.lose(reason));
    session.on('Inspector.targetCrashed', () => this.lose('its tab crashed, perhaps for lack of memory'));
    session.on('Page.frameRequestedNavigation', (navigation) => this.listener?.onNavigation(navigation));
    session.on('Fetch.requestPaused', (request) =>
      this.listener ? this.listener.onRequest(request) : this.refuse(request.requestId),
    );
  }

  /** Rejects if the tab is lost before the work is done. One at a time. */
  whileAlive<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      work.then(resolve, reject);
      this.#onLost = reject;
      if (this.isLost) reject(new Error('its tab was lost'));
    });
  }

  lose(why: string): void {
    this.isLost = true;
    this.#onLost?.(new Error(why));
  }

  /** Ends the script that is running, and lets no other start. */
  async halt(): Promise<void> {
    const halts = [
      this.session.send('Emulation.setVirtualTimePolicy', { policy: 'pause' }),
      this.session.send('Emulation.setScriptExecutionDisabled', { value: true }),
    ];
    await Promise.all([...halts, this.session.send('Runtime.terminateExecution')]);
  }

  refuse(requestId: string): void {
    this.session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(() => {});
  }

  /** The page may have lost interest by now. */
  answer(requestId: string, responseCode: number, responseHeaders: Protocol.Fetch.HeaderEntry[], body: Buffer): void {
    const response = { requestId, responseCode, responsePhrase: 'OK', responseHeaders, body: body.toString('base64') };
    this.session.send('Fetch.fulfillRequest', response).catch(() => this.refuse(requestId));
  }

  /**
   * Lets that much time pass on the page's own clock. The clock leaps to the next timer whenever the page is idle, and
   * stands still while a request is open. So nothing sleeps, and a slow machine sees the same page.
   */
  async runFor(budget: number): Promise<void> {
    await Promise.all([
      new Promise<void>((resolve) => this.session.once('Emulation.virtualTimeBudgetExpired', resolve)),
      // Without the count, a page that keeps itself busy with messages would never let the clock move.
      this.session.send('Emulation.setVirtualTimePolicy', {
        policy: 'pauseIfNetworkFetchesPending',
        budget,
        maxVirtualTimeTaskStarvationCount: 1000,
      }),
    ]);
  }

  /** Runs a function of `page/read.ts` on the document, apart from the page's scripts, which can neither see nor alter it. */
  async call<Name extends keyof InPage>(
    name: Name,
    ...args: Parameters<InPage[Name]>
  ): Promise<Awaited<ReturnType<InPage[Name]>>> {
    const world = await this.session.send('Page.createIsolatedWorld', {
      frameId: this.frameId,
      worldName: 'crawlrank',
    });
    const { result, exceptionDetails } = await this.session.send('Runtime.evaluate', {
      expression: `${scriptOf('read')};inPage.${name}(...${JSON.stringify(args)})`,
      contextId: world.executionContextId,
      returnByValue: true,
      awaitPromise: true,
    });
    if (exceptionDetails)
      throw new Error(exceptionDetails.exception?.description?.split('\n', 1)[0] ?? exceptionDetails.text);
    return result.value as Awaited<ReturnType<InPage[Name]>>;
  }

  /** The processor time of each of the browser's renderers, in milliseconds by process. */
  async rendererTimes(): Promise<Map<number, number>> {
    const { processInfo } = await this.#browser.send('SystemInfo.getProcessInfo');
    return new Map(processInfo.flatMap(({ type, id, cpuTime }) => (type === 'renderer' ? [[id, cpuTime * 1000]] : [])));
  }

  /** So that no page depends on which came before it. */
  async clear(): Promise<void> {
    await Promise.all([
      this.call('leave'),
      this.session.send('Storage.clearDataForOrigin', { origin: this.origin, storageTypes: STORAGE }),
    ]);
  }

  /** This also ends a process that is stuck. */
  close(): void {
    this.lose('its tab was closed');
    // A hidden tab would outlive its storage.
    this.#browser
      .send('Target.closeTarget', { targetId: this.frameId })
      .then(() => this.#browser.send('Target.disposeBrowserContext', { browserContextId: this.#contextId }))
      .catch(() => {});
  }
}
