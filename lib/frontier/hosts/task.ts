import type { Answer, Subrequest } from '../../core/http/messages.js';
import type { Waiting } from '../../store/store.js';

/** A URL in a host's queue, with what has happened to it so far. */
export interface Task extends Waiting {
  subrequest: Subrequest | null;
  retries: number;
  /** Redirects that a subrequest has followed, or that a page made to itself to set a cookie. */
  redirects: number;
  /** The failure that it waits to retry. */
  failure: Answer | null;
  /** When that came. */
  failedAt: number;
  /** How it has ended, once a failure that was held has been judged. It needs no further request. */
  ending: Answer | null;
  /** Outages that gave it a fresh start, and attempts that this machine had no socket for. */
  outages: number;
  shortages: number;
  needsFreshConnection: boolean;
  requestUrl: string | null;
}

function newTask(
  { url, depth, priority, fallbackUrl, validators, wasRedirect, suspicion }: Waiting,
  subrequest: Subrequest | null,
  redirects: number,
): Task {
  return {
    url,
    depth,
    priority,
    fallbackUrl,
    validators,
    wasRedirect,
    suspicion,
    subrequest,
    retries: 0,
    redirects,
    failure: null,
    failedAt: Infinity,
    ending: null,
    outages: 0,
    shortages: 0,
    needsFreshConnection: false,
    requestUrl: null,
  };
}

export function pageTask(waiting: Waiting): Task {
  return newTask(waiting, null, 0);
}

export function subrequestTask(url: string, subrequest: Subrequest, redirects = 0): Task {
  return newTask({ url, depth: null, priority: 0, fallbackUrl: null, validators: null }, subrequest, redirects);
}

/** Asks once more for a URL that has worked, to see how its host answers now. */
export function probeTask(url: string, done: () => void): Task {
  return subrequestTask(url, { purpose: 'check', isProbe: true, mayFollow: () => false, finish: done });
}

export function isForRobots({ subrequest }: Task): boolean {
  return subrequest?.purpose === 'robots';
}
