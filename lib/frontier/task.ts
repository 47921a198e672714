import type { Answer, Errand } from '../records.js';
import type { Waiting } from '../store/store.js';

/** A URL in a host's queue, with what has happened to it so far. */
export interface Task extends Waiting {
  errand: Errand | null;
  retries: number;
  /** Redirects that an errand has followed, or that a page made to itself to set a cookie. */
  redirects: number;
  /** The failure that it waits to retry. */
  failure: Answer | null;
}

export function pageTask({ url, depth, priority, fallbackUrl, validators }: Waiting): Task {
  return { url, depth, priority, fallbackUrl, validators, errand: null, retries: 0, redirects: 0, failure: null };
}

export function errandTask(url: string, errand: Errand, redirects = 0): Task {
  return {
    url,
    depth: null,
    priority: 0,
    fallbackUrl: null,
    validators: null,
    errand,
    retries: 0,
    redirects,
    failure: null,
  };
}

export function isForRobots({ errand }: Task): boolean {
  return errand?.purpose === 'robots';
}
