import type { Setup } from '../../frontier/frontier-stream.js';
import { finalTally } from '../finished/stats.js';
import { Monitor } from './monitor.js';

/** Gives the library's frontier a monitor that closes with it. No request starts before the port is open. */
export async function monitored(setup: Setup): Promise<Setup> {
  const { store, options, plugins } = setup;
  const monitor = await Monitor.open(options.metrics!).catch(async (error: unknown) => {
    await setup.close?.(false);
    throw error;
  });
  return {
    ...setup,
    plugins: [...plugins, monitor.plugin(store)],
    async close(hasEnded) {
      try {
        try {
          if (hasEnded) monitor.noteResults(await finalTally({ store }));
        } finally {
          await setup.close?.(hasEnded);
        }
        if (hasEnded) await monitor.lastScrape();
      } finally {
        monitor.close();
      }
    },
  };
}
