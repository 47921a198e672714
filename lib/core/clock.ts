/** The time by which a crawl paces hosts, retries, waits out outages and fills batches. A test brings its own. */
export interface Clock {
  /** In milliseconds. It never goes back. */
  now(): number;
  setTimeout(action: () => void, ms: number): NodeJS.Timeout;
}

export const SYSTEM_CLOCK: Clock = { now: () => performance.now(), setTimeout: (action, ms) => setTimeout(action, ms) };
