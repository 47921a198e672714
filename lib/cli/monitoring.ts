import type { CommandContext, FullSettings } from './settings.js';

/** Serves `--metrics` for as long as a command works, its ranking and writing included. It sets `context.monitor`. */
export async function monitoring<T>(
  settings: FullSettings,
  context: CommandContext,
  work: () => Promise<T>,
): Promise<T> {
  if (settings.metrics === undefined) return work();
  const { Monitor } = await import('../crawl/monitoring/monitor.js');
  const monitor = (context.monitor = await Monitor.open(settings.metrics));
  try {
    context.terminal.report({ event: 'metrics', url: monitor.url }, `Metrics are at ${monitor.url}`);
    const result = await work();
    await monitor.lastScrape();
    return result;
  } finally {
    monitor.close();
  }
}
