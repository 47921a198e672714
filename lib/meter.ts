/** What the stages measure about their own work, for `stats.json`. */
export class Meter {
  /** Decompressed bytes of pages. */
  bytes = 0;
  requests = 0;
  /** With a state: how it answered whether a URL was known. */
  lookups: object | undefined;
  /** Time in each stage, summed over the work that ran in parallel. */
  readonly stageMs = { fetch: 0, extract: 0, store: 0, words: 0, rank: 0, output: 0 };
  /** Request counts by latency in tenths of a millisecond, to three digits, so the map stays small. */
  readonly #latencies = new Map<number, number>();
  readonly #start = performance.now();

  get elapsedMs(): number {
    return performance.now() - this.#start;
  }

  countRequest(elapsedMs: number, bytes: number): void {
    this.requests++;
    this.bytes += bytes;
    this.stageMs.fetch += elapsedMs;
    let step = 1;
    while (elapsedMs * 10 >= step * 1000) step *= 10;
    const bucket = Math.round((elapsedMs * 10) / step) * step;
    this.#latencies.set(bucket, (this.#latencies.get(bucket) ?? 0) + 1);
  }

  /** The latency that the given share of the requests stayed within. */
  latencyMs(share: number): number | null {
    let seen = 0;
    for (const [bucket, count] of [...this.#latencies].sort(([a], [b]) => a - b)) {
      seen += count;
      if (seen >= share * this.requests) return bucket / 10;
    }
    return null;
  }

  async time<T>(stage: keyof Meter['stageMs'], work: () => T | Promise<T>): Promise<T> {
    const start = performance.now();
    const result = await work();
    this.stageMs[stage] += performance.now() - start;
    return result;
  }
}
