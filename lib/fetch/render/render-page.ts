import { setTimeout } from 'node:timers/promises';
import { decodedBody, formatOfPage } from '../../core/http/charset.js';
import { InputError } from '../../core/input-error.js';
import { type CrawlOptions, DEFAULTS } from '../../core/options/options.js';
import { quoted } from '../../core/printable.js';
import { withoutFragment } from '../../core/url/names.js';
import { routeOf } from '../../core/url/route.js';
import { Deadline } from './deadline.js';
import { MAX_BLOCKS } from './in-page.js';
import { PageTraffic, type SentPage, type Supplier } from './page-traffic.js';
import type { Tab } from './tab.js';

/** On the page's own clock. Later timers mostly belong to slide shows and to sessions that expire. */
const SETTLE_MS = 5000;
const WAIT_STEP_MS = 250;
/** Of the timeout. Then open requests fail, so that the page's timers, which wait for them, get their turn. */
const REQUEST_SHARE = 0.8;
/** For reading a page, once its time is over. */
const GRACE_MS = 3000;

export interface Rendering {
  /** Null if it is too large. */
  html: string | null;
  redirectTo: string | null;
  /** Why it may lack something. */
  shortfall: string | null;
  /** The failed request that it is likely to lack something by. `isEmpty` says that it shows next to nothing. */
  failure?: { cause: string; isEmpty: boolean };
  /** Only known for a sample. */
  isChanged: boolean;
}

/** It gave no answer, even to being stopped. */
export class PageStuck extends Error {}

async function hasMatch(tab: Tab, selector: string): Promise<boolean> {
  return tab.call('has', selector).catch((error: Error) => {
    if (!error.message.startsWith('SyntaxError')) throw error;
    throw new InputError(`--render-wait: ${quoted(selector)} is not a CSS selector`);
  });
}

function markupOf({ headers, body }: SentPage): string {
  return decodedBody(body, formatOfPage(body, headers['content-type']).encoding);
}

/** A script that only tidies the query of a route has not left it. */
function otherRoute(from: string, now: string): string | null {
  const [was, is] = [from, now].map((url) => routeOf(url).split('?', 1)[0]);
  return is && is !== was ? withoutFragment(from) + routeOf(now) : null;
}

/** Loads a page in a tab, lets its scripts run, and reads it. A tab that is left in doubt is closed. */
export async function renderPage(
  tab: Tab,
  page: SentPage,
  supplier: Supplier,
  options: CrawlOptions,
  isSample: boolean,
): Promise<Rendering> {
  const { renderWait, renderTimeoutMs = DEFAULTS.renderTimeoutMs, maxBodyBytes = DEFAULTS.maxBodyBytes } = options;
  const deadline = new Deadline(() => tab.rendererTimes());
  const traffic = (tab.listener = new PageTraffic(tab, page, supplier, deadline));
  const isDoneBy = (atMs: number, work: Promise<unknown>): Promise<boolean> =>
    deadline.isDoneBy(atMs, tab.whileAlive(work));
  let shortfall: string | null = null;
  let isAwaitingMatch = false;
  let hasUnanswered = false;

  async function settle(): Promise<void> {
    const { errorText } = await tab.session.send('Page.navigate', { url: page.url });
    if (errorText) throw new PageStuck(`the browser refused it: ${errorText}`);
    // A list that is still growing gets more time. One block alone is mostly a part of the page that loads late.
    for (let before = -Infinity; traffic.blocks > before + 1 && traffic.blocks <= MAX_BLOCKS; ) {
      before = traffic.blocks;
      await tab.runFor(SETTLE_MS);
    }
    if (traffic.blocks > MAX_BLOCKS)
      shortfall = `a list goes on after ${MAX_BLOCKS} further blocks; links may be missing`;
    while (renderWait && !traffic.redirectTo && !tab.isLost && !(await hasMatch(tab, renderWait))) {
      isAwaitingMatch = true;
      // What is left may need real time, as a database in the page does.
      await Promise.all([tab.runFor(WAIT_STEP_MS), setTimeout(WAIT_STEP_MS, null, { ref: false })]);
      deadline.noteSleep(WAIT_STEP_MS);
    }
  }

  async function read(): Promise<Rendering> {
    const rendering = { html: null, redirectTo: traffic.redirectTo, shortfall, isChanged: true };
    if (rendering.redirectTo) return rendering;
    const differs = !isSample || (await tab.call('differsFrom', markupOf(page), page.url));
    const { html, url, isMalformed, isEmpty } = await tab.call('snapshot', page.url, maxBodyBytes);
    if (isMalformed)
      return { ...rendering, html: markupOf(page), shortfall: 'its XHTML is not well-formed', isChanged: false };
    if (!url.startsWith('http')) throw new PageStuck(`its script left for ${url.split(':', 1)[0]}:`);
    const redirectTo = otherRoute(page.url, url);
    // Another site's request, or one that stays open, is mostly for statistics or a chat. It counts only for an empty page.
    const failed = traffic.failures.find(({ isCrossSite }) => isEmpty || !isCrossSite);
    const cause = failed ? `${failed.url} gave ${failed.cause}` : isEmpty && hasUnanswered && shortfall;
    const failure = cause ? { cause, isEmpty } : undefined;
    return { html, redirectTo, shortfall, failure, isChanged: differs || redirectTo !== null || failure !== undefined };
  }

  let isClean = false;
  try {
    const settling = settle();
    let isSettled = await isDoneBy(renderTimeoutMs * REQUEST_SHARE, settling);
    if (!isSettled && traffic.hasOpenRequests) {
      hasUnanswered = true;
      shortfall = 'a request of its scripts got no answer within --render-timeout';
      traffic.end();
    }
    isSettled ||= await isDoneBy(renderTimeoutMs, settling);
    traffic.end();
    if (!isSettled)
      shortfall = isAwaitingMatch
        ? 'nothing matched --render-wait within --render-timeout'
        : 'its scripts did not settle within --render-timeout';
    const reading = isSettled ? read() : tab.halt().then(read);
    if (!(await isDoneBy(deadline.usedMs + GRACE_MS + (isSettled ? renderTimeoutMs : 0), reading)))
      throw new PageStuck('its scripts could not be stopped');
    isClean = isSettled && (await isDoneBy(deadline.usedMs + GRACE_MS, tab.clear()).catch(() => false));
    return await reading;
  } finally {
    traffic.end();
    tab.listener = null;
    if (!isClean) tab.close();
  }
}
