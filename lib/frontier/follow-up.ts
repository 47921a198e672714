import { type Answer, bareAnswer } from '../core/http/messages.js';
import { backoffMs, isRetryable } from '../core/http/retry.js';
import { DEFAULTS } from '../core/options/options.js';
import { barePage } from '../core/records.js';
import type { Grant } from './hosts/host-queues.js';
import { subrequestTask, type Task } from './hosts/task.js';
import type { Attempt } from './outages.js';
import { MAX_RETURNS } from './redirect-chains.js';
import type { Scheduler } from './scheduler.js';

/** RFC 9309 asks for at least five, whatever the limit for pages. */
const MAX_SUBREQUEST_REDIRECTS = 10;
const SHORTAGE_WAIT_MS = 250;
const LEAST_SHORTAGE_PATIENCE_MS = 5000;

export type FollowUp = () => Promise<void> | void;

export interface Exchanged extends Pick<Grant, 'host' | 'task' | 'refusal'> {
  answer: Answer;
  attempt: Attempt;
  wasRepaired: boolean;
}

/** What the frontier does with an answer in place of passing it on, if anything. */
export function followUpTo(exchanged: Exchanged, scheduler: Scheduler): FollowUp | null {
  const { task, answer, refusal } = exchanged;
  const { hosts, store, retrying } = scheduler;
  const { url, subrequest, fallbackUrl } = task;
  if (subrequest?.signal?.aborted) return () => subrequest.finish(url, answer);
  // The crawl may go on: with its checks, or under a renewed lease.
  if (answer.reason === 'cancelled') return () => hosts.enqueue(task);
  const retry = refusal || answer.source === 'archive' ? null : retryAfter(exchanged, scheduler);
  if (retry) return retry;
  if (fallbackUrl && answer.fault?.isUnreached) {
    retrying.delete(task);
    return () => store.fallBack(url, fallbackUrl);
  }
  const target = refusal ? null : answer.redirectTo;
  if (subrequest && target && task.redirects < MAX_SUBREQUEST_REDIRECTS && subrequest.mayFollow(target, answer.status!))
    return () => hosts.enqueue(subrequestTask(target, subrequest, task.redirects + 1));
  if (subrequest) return () => subrequest.finish(url, answer);
  if (!target) return null;
  if (!store.naming.isNamed(target, url)) return scheduler.detours.after(task, answer);

  const isVariant = target !== (task.requestUrl ?? url) && store.naming.isVariantOf(target, url);
  if (!(isVariant || answer.headers['set-cookie']) || task.redirects++ >= MAX_RETURNS) return null;
  if (isVariant) task.requestUrl = target;
  return again(task, answer, scheduler);
}

function noteFailure(
  task: Task,
  { outcome, reason, status, redirectTo }: Answer,
  { options, retrying }: Scheduler,
): void {
  task.failure = { ...bareAnswer(outcome, reason, status), redirectTo };
  if (!task.subrequest && !options.state) retrying.add(task);
}

function again(task: Task, answer: Answer, scheduler: Scheduler, afterMs = 0): FollowUp {
  return () => {
    noteFailure(task, answer, scheduler);
    scheduler.hosts.enqueue(task, afterMs);
  };
}

/** Another attempt, or a wait for the judgement on this one. What is not the URL's fault costs it no retry. */
function retryAfter({ host, task, answer, attempt, wasRepaired }: Exchanged, scheduler: Scheduler): FollowUp | null {
  const { options, outages, shutOuts } = scheduler;
  const { fault = {} } = answer;
  if (fault.isShortage) {
    const patienceMs = Math.max(options.patienceMs ?? DEFAULTS.patienceMs, LEAST_SHORTAGE_PATIENCE_MS);
    return task.shortages++ * SHORTAGE_WAIT_MS < patienceMs ? again(task, answer, scheduler, SHORTAGE_WAIT_MS) : null;
  }
  if (fault.isMalformed && !wasRepaired) {
    host.needsRepair = true;
    return again(task, answer, scheduler);
  }
  if (fault.isStale) {
    task.needsFreshConnection = true;
    return again(task, answer, scheduler);
  }
  if (task.subrequest?.isProbe || (task.subrequest?.method ?? 'GET') !== 'GET') return null;
  if (shutOuts.isInDoubt(host, task, answer))
    return () => {
      noteFailure(task, answer, scheduler);
      shutOuts.hold(host, task, answer, attempt);
    };

  // A bare name that finds no https, or its robots.txt, goes to http without a retry.
  const isTrial = task.subrequest ? task.url.startsWith('https:') && host.mayFallBack : task.fallbackUrl !== null;
  const mayRetry = !host.pace.givenUp && isRetryable(answer) && !(isTrial && fault.isUnreached);
  const attemptsLeft = mayRetry ? (options.retries ?? DEFAULTS.retries) - task.retries : 0;
  const willRetry = attemptsLeft > 0;
  task.failedAt = attempt.endedAt;
  if (!outages.isInDoubt(host, task, answer, attempt, attemptsLeft))
    return willRetry ? again(task, answer, scheduler, backoffMs(task.retries++)) : null;
  return () => {
    noteFailure(task, answer, scheduler);
    outages.hold(host, task, answer, attempt, () => {
      if (!willRetry) task.ending = answer;
      return willRetry ? backoffMs(task.retries++) : 0;
    });
  };
}

/** A URL that was tried gets its row, even if a limit took its retry away. */
export async function settleRetries({ retrying, store, emit, hosts, outages }: Scheduler): Promise<void> {
  const pages = [...retrying].map((task) =>
    barePage(task, task.ending ?? outages.lossOn(hosts.directory.hostOf(task.url)) ?? task.failure!),
  );
  retrying.clear();
  await Promise.all(pages.map((page) => store.settle({ page, details: {} })));
  emit(pages);
}
