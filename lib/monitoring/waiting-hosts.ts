import type { Host } from '../frontier/hosts/host.js';

function causeOf(host: Host, now: number): 'pace' | 'retry-after' | 'outage' | null {
  const { domain, pace } = host;
  const hasWork = host.stored > 0 || !host.isDrained || domain.deferred > 0;
  if (!hasWork || pace.givenUp || domain.assignment === 'away') return null;
  if (host.held > 0) return 'outage';
  if (pace.pausedUntil > now) return 'retry-after';
  return Math.max(pace.restsUntil, domain.freeAt) > now ? 'pace' : null;
}

/** Counts the hosts that have work and may not be asked now, by what they wait for. */
export function waitingHosts(hosts: Iterable<Host>): Record<string, number> {
  const now = performance.now();
  const counts = { pace: 0, 'retry-after': 0, outage: 0 };
  for (const host of hosts) {
    const cause = causeOf(host, now);
    if (cause) counts[cause]++;
  }
  return counts;
}
