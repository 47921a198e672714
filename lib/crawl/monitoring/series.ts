import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { type Answer, lengthOf, type Result } from '../../core/http/messages.js';
import { wordsFor } from '../../core/http/reasons.js';
import type { Host } from '../../frontier/hosts/host.js';
import type { PluginHost } from '../../frontier/plugin.js';
import { Tally } from '../finished/stats.js';

function causeOf(host: Host, now: number): 'pace' | 'retry-after' | 'outage' | null {
  const { domain, pace } = host;
  const hasWork = host.stored > 0 || !host.isDrained || domain.deferred > 0;
  if (!hasWork || pace.givenUp || domain.assignment === 'away') return null;
  if (host.held > 0) return 'outage';
  if (pace.pausedUntil > now) return 'retry-after';
  return Math.max(pace.restsUntil, domain.freeAt) > now ? 'pace' : null;
}

/** Counts the hosts that have work and may not be asked now, by what they wait for. */
function waitingHosts(hosts: Iterable<Host>, now: number): Record<string, number> {
  const counts = { pace: 0, 'retry-after': 0, outage: 0 };
  for (const host of hosts) {
    const cause = causeOf(host, now);
    if (cause) counts[cause]++;
  }
  return counts;
}

const MAX_UNKNOWN = 32;
/** A code, as opposed to a URL or a sentence. */
const CODE = /^[a-z][\w-]{0,39}$/i;

/** A user's stage may invent any number of values, and each would be a series. Beyond a few, they become `other`. */
function boundedLabel(isKnown: (value: string) => boolean): (value: string) => string {
  const unknown = new Set<string>();
  return (value) => {
    if (isKnown(value) || unknown.has(value)) return value;
    if (unknown.size === MAX_UNKNOWN || !CODE.test(value)) return 'other';
    unknown.add(value);
    return value;
  };
}

const OUTCOMES = Object.keys(new Tally().outcomes);
const STATUS_CLASSES = ['2xx', '3xx', '4xx', '5xx'];
const LATENCY_BUCKETS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];

/** The metrics of one crawl. prom-client's default set is left out: it fails `promtool check metrics`, and costs a timer. */
export class Series {
  /** Its own, since the program around the library may have metrics too. */
  readonly registry = new Registry();
  readonly #outcomeLabel = boundedLabel((outcome) => OUTCOMES.includes(outcome));
  readonly #reasonLabel = boundedLabel((reason) => reason === 'http-status' || wordsFor(reason)[0] !== reason);
  readonly #urls = this.#counter('crawlrank_urls_total', 'URLs that this process has finished.', 'outcome');
  readonly #reasons = this.#counter('crawlrank_url_reasons_total', 'Those that have a reason.', 'outcome', 'reason');
  readonly #rows = this.#gauge('crawlrank_result_urls', 'Rows of pages.csv, once the crawl has ended.', 'outcome');
  readonly #requests = this.#counter('crawlrank_requests_total', 'Requests, by the class of their status.', 'status');
  readonly #bytes = this.#counter('crawlrank_body_bytes_total', 'Decompressed bytes of the bodies that were kept.');
  readonly #latency = new Histogram({
    name: 'crawlrank_request_duration_seconds',
    help: 'Time from the start of a request to its last byte.',
    buckets: LATENCY_BUCKETS,
    registers: [this.registry],
  });
  readonly #inFlight = this.#gauge('crawlrank_requests_in_flight', 'Requests that wait for their answer.');
  readonly #queued = this.#gauge('crawlrank_queued_urls', 'URLs that wait for this process.');
  readonly #waiting = this.#gauge('crawlrank_waiting_hosts', 'Hosts with work that may not be asked now.', 'cause');
  readonly #memory = this.#gauge('process_resident_memory_bytes', 'Resident memory, with all threads.');
  readonly #heap = this.#gauge('nodejs_heap_size_used_bytes', 'Used heap of the main thread.');
  readonly #cpu = this.#counter('process_cpu_seconds_total', 'User and system time, with all threads.');
  #fleet: { workers: Gauge; queued: Gauge } | undefined;

  constructor() {
    // A rate misses the first rise of a series that did not start at 0.
    for (const outcome of OUTCOMES) this.#urls.inc({ outcome }, 0);
    for (const status of [...STATUS_CLASSES, 'none']) this.#requests.inc({ status }, 0);
    this.#gauge('process_start_time_seconds', 'Since the Unix epoch.').set(Math.round(performance.timeOrigin / 1000));
    this.noteIdle();
  }

  countUrl(result: Result): void {
    const outcome = this.#outcomeLabel(result.outcome);
    this.#urls.inc({ outcome });
    if (result.reason) this.#reasons.inc({ outcome, reason: this.#reasonLabel(result.reason) });
  }

  countRequest({ status, parts }: Answer, elapsedMs: number): void {
    this.#requests.inc({
      status: status === null ? 'none' : (STATUS_CLASSES[Math.floor(status / 100) - 2] ?? 'other'),
    });
    this.#bytes.inc(lengthOf(parts));
    this.#latency.observe(elapsedMs / 1000);
  }

  noteResults({ outcomes }: Tally): void {
    this.#rows.reset();
    for (const [outcome, count] of Object.entries(outcomes))
      this.#rows.inc({ outcome: this.#outcomeLabel(outcome) }, count);
  }

  noteFrontier({ hosts, clock, inFlight, progress: { fleet } }: PluginHost): void {
    this.#queued.set(hosts.size - hosts.overhead);
    this.#inFlight.set([...inFlight.values()].length);
    this.#setWaiting(waitingHosts(hosts.directory.hosts, clock.now()));
    if (!fleet) return;
    this.#fleet ??= {
      workers: this.#gauge('crawlrank_fleet_workers', 'Workers that share the crawl.'),
      queued: this.#gauge('crawlrank_fleet_queued_urls', 'URLs that wait for any worker.'),
    };
    this.#fleet.workers.set(fleet.workers);
    this.#fleet.queued.set(fleet.waiting);
  }

  /** No frontier is running. */
  noteIdle(): void {
    this.#inFlight.set(0);
    this.#setWaiting(waitingHosts([], 0));
  }

  noteProcess(): void {
    const { rss, heapUsed } = process.memoryUsage();
    const { user, system } = process.cpuUsage();
    this.#memory.set(rss);
    this.#heap.set(heapUsed);
    // A counter cannot be set.
    this.#cpu.reset();
    this.#cpu.inc((user + system) / 1e6);
  }

  #setWaiting(counts: Record<string, number>): void {
    for (const [cause, count] of Object.entries(counts)) this.#waiting.set({ cause }, count);
  }

  #counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name, help, labelNames, registers: [this.registry] });
  }

  #gauge(name: string, help: string, ...labelNames: string[]): Gauge {
    return new Gauge({ name, help, labelNames, registers: [this.registry] });
  }
}
