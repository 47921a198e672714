/** The time by which the frontier paces hosts, retries and waits out outages. A test brings one that runs faster. */
export interface Clock {
  /** In milliseconds. It never goes back. */
  now(): number;
  setTimeout(action: () => void, ms: number): NodeJS.Timeout;
}

const SYSTEM_CLOCK: Clock = { now: () => performance.now(), setTimeout: (action, ms) => setTimeout(action, ms) };

export function clockOf({ clock = SYSTEM_CLOCK }: { clock?: Clock }): Clock {
  return clock;
}
