import { createHistogram } from 'node:perf_hooks';

/** What the stages measure about their own work, for `stats.json`. */
export class Meter {
  /** Decompressed bytes of pages. */
  bytes = 0;
  requests = 0;
  /** With a state: how it answered whether a URL was known. */
  lookups: object | undefined;
  /** Time in each stage, summed over the work that ran in parallel. */
  readonly stageMs = { fetch: 0, extract: 0, store: 0, words: 0, rank: 0, output: 0 };
  /** How many requests are on the network, and how many batches are with the parsers and with the store. */
  readonly running = { fetch: 0, extract: 0, store: 0 };
  /** In microseconds, to three digits. */
  readonly #latencies = createHistogram();
  readonly #start = performance.now();

  get elapsedMs(): number {
    return performance.now() - this.#start;
  }

  countRequest(elapsedMs: number, bytes: number): void {
    this.requests++;
    this.bytes += bytes;
    this.stageMs.fetch += elapsedMs;
    this.#latencies.record(Math.ceil(elapsedMs * 1000) || 1);
  }

  /** The latency that the given share of the requests stayed within. */
  latencyMs(share: number): number | null {
    return this.requests === 0 ? null : Math.round(this.#latencies.percentile(share * 100) / 100) / 10;
  }

  async time<T>(stage: keyof Meter['stageMs'], work: () => T | Promise<T>): Promise<T> {
    const start = performance.now();
    const result = await work();
    this.stageMs[stage] += performance.now() - start;
    return result;
  }
}
