import type { FullSettings } from './settings.js';
import type { Terminal } from './terminal.js';

/** Serves `--metrics` for as long as a command works, its ranking and writing included. It sets `settings.monitor`. */
export async function monitoring<T>(settings: FullSettings, terminal: Terminal, work: () => Promise<T>): Promise<T> {
  if (settings.metrics === undefined) return work();
  const { Monitor } = await import('../crawl/monitoring/monitor.js');
  const monitor = (settings.monitor = await Monitor.open(settings.metrics));
  try {
    terminal.report({ event: 'metrics', url: monitor.url }, `Metrics are at ${monitor.url}`);
    const result = await work();
    await monitor.lastScrape();
    return result;
  } finally {
    monitor.close();
  }
}
