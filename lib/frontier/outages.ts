import { type Answer, bareAnswer } from '../core/http/messages.js';
import { isSilence } from '../core/http/retry.js';
import { type CrawlOptions, DEFAULTS, sparingWarner, warn } from '../core/options/options.js';
import { originOf } from '../core/url/names.js';
import { Availability, type Diagnosis, type Failed, type HostHealth } from './hosts/availability.js';
import type { Host } from './hosts/host.js';
import type { HostQueues } from './hosts/host-queues.js';
import { probeTask, type Task } from './hosts/task.js';
import type { Timers } from './hosts/timers.js';

/** A URL that takes its server down with it would otherwise be tried for ever. */
const MAX_OUTAGES_A_TASK = 3;
/** A busy crawl gets an answer from somewhere within this time, and needs no probe. */
const NETWORK_GRACE_MS = 250;
/** The network is asked for at the first host that answered and at the latest ones, this many in a round. */
const PROBE_URLS = 8;
const PROBES_A_ROUND = 3;

export interface Attempt extends Failed {
  /** What had answered between the task's last failure and this attempt. Such a failure is no part of one outage. */
  answeredBy: 'host' | 'network' | null;
}

/** Asks the store what earlier runs and other workers know: a page of the host, and on request a few of any host. */
export type Recall = (
  host: string,
  wantsOthers: boolean,
  found: (page: string | null, others: string[]) => void,
) => void;

/**
 * Keeps an outage from using up URLs. No failure without an answer is final until something that has worked has answered
 * since: on the same host if that has ever answered, and otherwise on any. Meanwhile the task is held, and its host gets
 * only probes.
 */
export class Outages {
  readonly #network: Availability;
  readonly #probeUrls: string[] = [];
  readonly #hosts: HostQueues;
  readonly #timers: Timers;
  readonly #recall: Recall;
  readonly #obeysRobots: boolean;
  readonly #patienceMs: number;
  readonly #warnOfWait: (subject: string, message: string) => void;

  constructor(options: CrawlOptions, hosts: HostQueues, timers: Timers, recall: Recall) {
    this.#hosts = hosts;
    this.#timers = timers;
    this.#recall = recall;
    this.#obeysRobots = !options.ignoreRobots;
    this.#patienceMs = options.patienceMs ?? DEFAULTS.patienceMs;
    this.#warnOfWait = sparingWarner(options);
    this.#network = new Availability(
      {
        graceMs: NETWORK_GRACE_MS,
        patienceMs: () => this.#patienceMs,
        probe: (round, done) => this.#probeNetwork(round, done),
        onAway: () => warn(options, `no host answers, so the network may be down; ${this.#waiting}`),
      },
      timers,
    );
  }

  whatAnswered({ health }: Host, { failedAt }: Task): Attempt['answeredBy'] {
    if (health && health.availability.answeredAt > failedAt) return 'host';
    return this.#network.answeredAt > failedAt ? 'network' : null;
  }

  /** Hears of every request that has ended. */
  note(host: Host, { url, subrequest }: Task, answer: Answer, startedAt: number): void {
    if (answer.status === null || isSilence(answer)) return;
    // An answer to another method does not show that the URL works.
    if (!host.health && (subrequest?.method ?? 'GET') === 'GET') {
      host.health = this.#newHealth(host, url);
      this.#addProbeUrl(url);
    }
    if (!subrequest && answer.outcome === 'ok') (host.health!.pages ??= [url, url])[1] = url;
    if (host.health) host.health.isSilent = false;
    host.health?.availability.noteAnswer(startedAt);
    this.#network.noteAnswer(startedAt);
  }

  /**
   * Whether a failure has to be held. That is done before a task's last attempt, which then cannot fall into the same
   * outage as the others, and after it if that is not known.
   */
  isInDoubt(host: Host, task: Task, answer: Answer, attempt: Attempt, attemptsLeft: number): boolean {
    if (!isSilence(answer) || host.pace.givenUp || task.outages >= MAX_OUTAGES_A_TASK) return false;
    const { backAt } = host.health?.availability ?? this.#network;
    if (host.held > 0 || host.pace.isFailing || attempt.startedAt < backAt) return true;
    return attemptsLeft <= 1 && attempt.answeredBy !== 'host';
  }

  /** `onOwnFault` says what becomes of the task if there was no outage, and gives the time until it is queued again. */
  hold(host: Host, task: Task, answer: Answer, attempt: Attempt, onOwnFault: () => number): void {
    const arrive = this.#hosts.defer(task);
    host.held++;
    const settle = (diagnosis: Diagnosis): void => {
      host.held--;
      if (diagnosis === 'recovered' || (diagnosis === 'up' && host.health?.pages)) host.pace.resetFailures();
      if (diagnosis === 'recovered') Object.assign(task, { retries: 0, failedAt: Infinity, outages: task.outages + 1 });
      if (diagnosis === 'down') task.ending = this.#giveUp(host);
      arrive(diagnosis === 'up' ? onOwnFault() : 0);
      this.#hosts.review(host);
    };
    const judge = (page: string | null, others: string[]): void => {
      if (this.#probeUrls.length === 0) for (const url of others) this.#addProbeUrl(url);
      if (page) (host.health ??= this.#newHealth(host, page)).pages ??= [page, page];
      const { health, pace } = host;
      if (!health)
        return attempt.answeredBy || this.#probeUrls.length === 0 ? settle('up') : this.#network.judge(attempt, settle);
      // It has said itself that it is away for longer.
      if (pace.pausedUntil > this.#timers.now() + this.#patienceMs) return settle('down');
      health.isUnreached = answer.fault?.isUnreached === true || answer.reason === 'dns';
      health.availability.judge(attempt, settle);
    };
    if (host.health?.pages) judge(null, []);
    else this.#recall(host.name, this.#probeUrls.length === 0, judge);
  }

  /** The row for a task of a host that is away when the crawl ends, or null. */
  lossOn({ health }: Host): Answer | null {
    const isAway = (health?.availability ?? this.#network).isAway;
    return isAway ? bareAnswer('skipped', health ? 'host-failing' : 'network-down') : null;
  }

  get #waiting(): string {
    return `waiting for up to ${Math.ceil(this.#patienceMs / 1000)}s (--patience)`;
  }

  #giveUp(host: Host): Answer {
    const time = `${Math.ceil(this.#patienceMs / 1000)}s`;
    host.pace.givenUp ??= host.health
      ? { reason: 'host-failing', why: `it was away for longer than --patience (${time})`, isAway: true }
      : { reason: 'network-down', why: `no host answered for longer than --patience (${time})`, isAway: true };
    return bareAnswer('skipped', host.pace.givenUp.reason);
  }

  /** `firstUrl` gave its first answer, and is robots.txt as a rule. */
  #newHealth(host: Host, firstUrl: string): HostHealth {
    const probe = (round: number, done: () => void): void => {
      const { pages, isUnreached } = health;
      const url = pages?.[1 - (round % 2)] ?? firstUrl;
      // A front end may serve robots.txt while the site behind it is away.
      this.#probe(isUnreached && round === 0 && pages ? this.#lightest(url) : url, done);
    };
    const prober = {
      graceMs: 0,
      patienceMs: () => (host.pace.givenUp ? 0 : this.#patienceMs),
      probe,
      onAway: () => this.#warnOfWait(host.name, `it has stopped answering; ${this.#waiting}`),
    };
    const health: HostHealth = {
      availability: new Availability(prober, this.#timers),
      pages: null,
      isUnreached: false,
      isSilent: false,
    };
    return health;
  }

  #addProbeUrl(url: string): void {
    if (this.#probeUrls.push(url) > PROBE_URLS) this.#probeUrls.splice(1, 1);
  }

  #probeNetwork(round: number, done: () => void): void {
    const startedAt = this.#timers.now();
    const mayAsk = (url: string): boolean => {
      const { givenUp } = this.#hosts.directory.hostOf(url).pace;
      return !givenUp || givenUp.isAway === true;
    };
    const all = [...new Set(this.#probeUrls.filter(mayAsk).map((url) => this.#lightest(url)))];
    // With nobody to ask, nothing speaks for an outage.
    if (all.length === 0) this.#network.noteAnswer(startedAt);
    const count = Math.min(PROBES_A_ROUND, all.length);
    const ask = (asked: number): void => {
      if (asked === count || this.#network.answeredAt >= startedAt) return done();
      // Backwards from the first, which is followed by the latest.
      this.#probe(all.at(-((round * count + asked) % all.length))!, () => ask(asked + 1));
    };
    ask(0);
  }

  #lightest(url: string): string {
    return this.#obeysRobots ? `${originOf(url)}/robots.txt` : url;
  }

  #probe(url: string, done: () => void): void {
    this.#hosts.enqueue(probeTask(url, done));
  }
}
