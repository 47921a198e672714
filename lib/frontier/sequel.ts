import { DEFAULTS } from '../options.js';
import { type Answer, bareAnswer } from '../records.js';
import type { Grant } from './host-queues.js';
import type { Lessor } from './lessor.js';
import type { Attempt } from './outages/outages.js';
import { backoffMs, mayPass } from './retry.js';
import { errandTask, type Task } from './task.js';

/** RFC 9309 asks for at least five, whatever the limit for pages. */
const MAX_ERRAND_REDIRECTS = 10;
/** How often a URL is asked for again because its redirects came back with a cookie or a session id. */
export const MAX_RETURNS = 2;
const SHORTAGE_WAIT_MS = 250;
const LEAST_SHORTAGE_PATIENCE_MS = 5000;

export type Sequel = () => Promise<void> | void;

export interface Exchanged extends Pick<Grant, 'host' | 'task' | 'refusal'> {
  answer: Answer;
  attempt: Attempt;
  wasRepaired: boolean;
}

/** What the frontier does with an answer in place of passing it on, if anything. */
export function sequelTo(exchanged: Exchanged, lessor: Lessor): Sequel | null {
  const { task, answer, refusal } = exchanged;
  const { hosts, ledger, retrying } = lessor;
  const { url, errand, fallbackUrl } = task;
  // The crawl may go on: with its checks, or under a renewed lease.
  if (answer.reason === 'cancelled') return () => hosts.enqueue(task);
  const retry = refusal ? null : retryAfter(exchanged, lessor);
  if (retry) return retry;
  if (fallbackUrl && answer.fault?.isUnreached) {
    retrying.delete(task);
    return () => ledger.fallBack(url, fallbackUrl);
  }
  const target = refusal ? null : answer.redirectTo;
  if (errand && target && task.redirects < MAX_ERRAND_REDIRECTS && errand.mayFollow(target))
    return () => hosts.enqueue(errandTask(target, errand, task.redirects + 1));
  if (errand) return () => errand.finish(url, answer);
  if (!target || !ledger.naming.isNamed(target, url)) return null;

  const isVariant = target !== (task.requestUrl ?? url) && ledger.naming.isVariantOf(target, url);
  if (!(isVariant || answer.headers['set-cookie']) || task.redirects++ >= MAX_RETURNS) return null;
  if (isVariant) task.requestUrl = target;
  return again(task, answer, lessor);
}

function noteFailure(task: Task, { outcome, reason, status, redirectTo }: Answer, { options, retrying }: Lessor): void {
  task.failure = { ...bareAnswer(outcome, reason, status), redirectTo };
  if (!task.errand && !options.state) retrying.add(task);
}

function again(task: Task, answer: Answer, lessor: Lessor, afterMs = 0): Sequel {
  return () => {
    noteFailure(task, answer, lessor);
    lessor.hosts.enqueue(task, afterMs);
  };
}

/** Another attempt, or a wait for the judgement on this one. What is not the URL's fault costs it no retry. */
function retryAfter({ host, task, answer, attempt, wasRepaired }: Exchanged, lessor: Lessor): Sequel | null {
  const { options, outages } = lessor;
  const { fault = {} } = answer;
  if (fault.isShortage) {
    const patienceMs = Math.max(options.patienceMs ?? DEFAULTS.patienceMs, LEAST_SHORTAGE_PATIENCE_MS);
    return task.shortages++ * SHORTAGE_WAIT_MS < patienceMs ? again(task, answer, lessor, SHORTAGE_WAIT_MS) : null;
  }
  if (fault.isMalformed && !wasRepaired) {
    host.needsRepair = true;
    return again(task, answer, lessor);
  }
  if (fault.isStale) {
    task.needsFreshConnection = true;
    return again(task, answer, lessor);
  }
  if (task.errand?.isProbe || task.errand?.method === 'HEAD') return null;

  // A bare name that finds no https, or its robots.txt, goes to http without a retry.
  const isTrial = task.errand ? task.url.startsWith('https:') && host.mayFallBack : task.fallbackUrl !== null;
  const mayRetry = !host.pace.givenUp && mayPass(answer) && !(isTrial && fault.isUnreached);
  const attemptsLeft = mayRetry ? (options.retries ?? DEFAULTS.retries) - task.retries : 0;
  const willRetry = attemptsLeft > 0;
  task.failedAt = attempt.endedAt;
  if (!outages.isInDoubt(host, task, answer, attempt, attemptsLeft))
    return willRetry ? again(task, answer, lessor, backoffMs(task.retries++)) : null;
  return () => {
    noteFailure(task, answer, lessor);
    outages.hold(host, task, answer, attempt, () => {
      if (!willRetry) task.ending = answer;
      return willRetry ? backoffMs(task.retries++) : 0;
    });
  };
}
