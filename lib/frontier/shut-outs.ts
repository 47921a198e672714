import { isPermanentRedirect, isRefusal } from '../core/http/evidence.js';
import { type Answer, bareAnswer } from '../core/http/messages.js';
import { Availability, type Diagnosis, type Failed } from './hosts/availability.js';
import type { Host } from './hosts/host.js';
import type { HostQueues } from './hosts/host-queues.js';
import { probeTask, type Task } from './hosts/task.js';
import type { Timers } from './hosts/timers.js';
import type { Recall } from './outages.js';

/** The host's other requests get this long to show that it still lets us in, which spares a probe. */
const GRACE_MS = 250;
const LOGIN = /log[-_]?(?:in|on)|sign[-_]?(?:in|on)|[/.](?:o?auth\w*|sso|saml\w*|sessions?)(?:[/.?]|$)/i;

/**
 * Tells a URL that is forbidden from a host that has shut the crawler out. A 403, a bot wall or, behind a login, a call to
 * log in is the URL's own only once a later request to the host has been let in. If none comes, a probe asks for a page that the host has served.
 */
export class ShutOuts {
  readonly #hosts: HostQueues;
  readonly #timers: Timers;
  readonly #recall: Recall;
  readonly #isLoggedIn: () => boolean;
  /** Only hosts that have refused a request have an entry. */
  readonly #admissions = new WeakMap<Host, Availability>();

  constructor(hosts: HostQueues, timers: Timers, recall: Recall, isLoggedIn: () => boolean) {
    this.#isLoggedIn = isLoggedIn;
    this.#recall = recall;
    this.#hosts = hosts;
    this.#timers = timers;
  }

  /** Hears of every request that has ended. A wall often lets robots.txt and assets through, so those prove nothing. */
  note(host: Host, { subrequest }: Task, answer: Answer, startedAt: number): void {
    if ((!subrequest || subrequest.isProbe) && !this.#isRefusal(answer))
      this.#admissions.get(host)?.noteAnswer(startedAt);
  }

  isInDoubt({ pace }: Host, { subrequest }: Task, answer: Answer): boolean {
    const mayWait = !subrequest || subrequest.purpose === 'check';
    return mayWait && this.#isRefusal(answer) && !pace.givenUp;
  }

  hold(host: Host, task: Task, answer: Answer, failed: Failed): void {
    const arrive = this.#hosts.defer(task);
    const isWall = answer.reason === 'bot-challenge';
    const settle = (diagnosis: Diagnosis): void => {
      if (diagnosis === 'down') {
        const why = isRefusal(answer)
          ? `it has shut the crawler out, with ${isWall ? 'a bot challenge' : 'status 403'} for a page that it served before`
          : 'the session has ended, since it asks for a login for a page that it served before; log in again and resume';
        host.pace.givenUp ??= { reason: isWall ? 'bot-challenge' : 'shut-out', why, isAway: true };
      }
      task.ending = diagnosis === 'down' && !isWall ? bareAnswer('skipped', 'shut-out', answer.status) : answer;
      arrive(0);
    };
    const judge = (page: string | null): void =>
      page === null ? settle('up') : this.#admissionOf(host, page).judge(failed, settle);
    if (host.health?.pages) judge(host.health.pages[1]);
    else this.#recall(host.name, false, judge);
  }

  #isRefusal(answer: Answer): boolean {
    if (answer.outcome === 'ok' || isRefusal(answer)) return answer.outcome !== 'ok';
    const { status, redirectTo } = answer;
    const asksForLogin =
      status === 401 || (redirectTo !== null && !isPermanentRedirect(status) && LOGIN.test(redirectTo));
    return asksForLogin && this.#isLoggedIn();
  }

  /** `page` is one that the host has served. */
  #admissionOf(host: Host, page: string): Availability {
    const probe = (_round: number, done: () => void): void =>
      this.#hosts.enqueue(probeTask(host.health?.pages?.[1] ?? page, done));
    const prober = { graceMs: GRACE_MS, patienceMs: () => 0, probe, onAway() {} };
    if (!this.#admissions.has(host)) this.#admissions.set(host, new Availability(prober, this.#timers));
    return this.#admissions.get(host)!;
  }
}
