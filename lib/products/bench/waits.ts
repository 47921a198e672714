// Looks at a running crawl every few milliseconds, and notes what it is waiting for.
import type { Duplex } from 'node:stream';
import type { Meter } from '../../core/meter.js';
import type { PluginFactory, PluginHost } from '../../frontier/plugin.js';

const SAMPLE_MS = 2;

export type Bottleneck = 'server' | 'politeness' | 'fetch' | 'extract' | 'store' | 'stage';

export class Waits {
  /** How long the main thread had nothing to do, by what it was waiting for. */
  readonly idleMs = { server: 0, politeness: 0, extract: 0, store: 0, stage: 0 };
  /** How long it worked, and how much of that was while the parsers were behind. */
  busyMs = 0;
  busyBehindParsersMs = 0;
  /** How long the frontier, the fetcher and the extractor were each held back by a next stage that was full. */
  readonly heldMs = [0, 0, 0];
  isInStage = false;
  readonly #meter: Meter;
  #frontier: PluginHost | undefined;

  constructor(meter: Meter) {
    this.#meter = meter;
  }

  readonly plugin: PluginFactory = (frontier) => {
    this.#frontier = frontier;
    return { onIdle: () => false };
  };

  /** `takers` are the streams that follow those three. Returns the function that ends it. */
  watch(takers: readonly Duplex[]): () => void {
    let last = performance.eventLoopUtilization();
    let cause = this.#cause();
    const timer = setInterval(() => {
      const now = performance.eventLoopUtilization();
      const { idle, active } = performance.eventLoopUtilization(now, last);
      const isFull = takers.map((stream) => stream.writableNeedDrain);
      isFull.forEach((is, at) => (this.heldMs[at]! += is ? idle + active : 0));
      this.busyMs += active;
      if (isFull[1] && this.#meter.running.extract > 0 && !this.isInStage) this.busyBehindParsersMs += active;
      this.idleMs[cause] += idle / 2;
      this.idleMs[(cause = this.#cause())] += idle / 2;
      last = now;
    }, SAMPLE_MS);
    return () => clearInterval(timer);
  }

  /** The last stage that has work holds up those before it. */
  #cause(): keyof Waits['idleMs'] {
    const { running } = this.#meter;
    if (this.isInStage) return 'stage';
    if (running.store > 0) return 'store';
    if (running.extract > 0) return 'extract';
    return this.#frontier?.inFlight.size === 0 && this.#frontier.hosts.size > 0 ? 'politeness' : 'server';
  }
}
