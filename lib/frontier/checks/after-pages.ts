import { isUnjudged } from '../../store/store.js';
import { onceWhenIdle, type PluginFactory, type PluginHost } from '../plugin.js';

/** A plugin that runs once, when the pages are done and the scope is final. Its requests are outside the budgets. */
export function afterPages(run: (frontier: PluginHost) => Promise<void>): PluginFactory {
  return (frontier) => {
    const { activeHosts, hosts, budget, store } = frontier;
    async function start(): Promise<void> {
      activeHosts.abandon();
      hosts.closePages();
      budget.allow(Infinity, true);
      await run(frontier);
    }
    return onceWhenIdle(frontier, start, () => !isUnjudged(store.phase));
  };
}
