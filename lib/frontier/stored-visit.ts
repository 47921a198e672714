import { bareAnswer, hasBody } from '../core/http/messages.js';
import { freeLease } from '../core/own-records.js';
import type { Page, Visit } from '../core/records.js';
import type { Scheduler } from './scheduler.js';

/**
 * Carries a page that is stored already through the stages: a redirect whose chain ended elsewhere, a link check, or
 * what the last run's reader did not get. A stage may count on a body where the outcome is `ok` or `file`, so that is not shown.
 */
export function storedVisit(page: Page, scheduler: Scheduler): Visit {
  const { url, depth, outcome, reason, status, redirectTo } = page;
  const answer = hasBody(outcome)
    ? bareAnswer('skipped', 'stored')
    : { ...bareAnswer(outcome, reason, status), redirectTo };
  const lease = freeLease(page, scheduler, answer);
  const unref = scheduler.ref();
  const watched = scheduler.watchdog.open(url);
  const close = (isRead: boolean, fields?: Page | null): Page[] => {
    if (isRead) scheduler.noteRead(page);
    scheduler.watchdog.close(watched);
    unref();
    return [{ ...fields, ...page }];
  };
  lease.fetch = async (_transport, fetcher) => {
    scheduler.fetcher = fetcher;
    return answer;
  };
  lease.complete = async (fields) => close(false, fields);
  lease.settle = async () => close(true);
  lease.skip = async () => {
    // The stage let it pass when it was fetched, and drops it now only because of how it is shown.
    if (hasBody(outcome))
      scheduler.warn(url, "its reader missed it; let records with the reason 'stored' pass, and run again");
    close(!hasBody(outcome));
  };
  return { url, depth, purpose: 'page', outcome: answer.outcome, lease };
}
