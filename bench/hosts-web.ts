export const PAGES_A_HOST = 5;

export interface HostsSettings {
  seed: number;
  delayMs: number;
}

/** What the server saw. */
export interface HostsLog {
  /** When each request came, in epoch milliseconds. */
  startsAt: number[];
  forbidden: number;
  shortGaps: number;
  shortestGapMs: number;
  peakSockets: number;
}

/** One host in ten is faulty. A dead one refuses connections, a slow one never answers, and a limiting one says 429. */
export function faultOf(host: number): 'dead' | 'slow' | 'limiting' | null {
  return host % 10 === 9 ? (['dead', 'slow', 'limiting'] as const)[Math.floor(host / 10) % 3]! : null;
}
