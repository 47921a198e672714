import { isUnjudged } from '../../store/store.js';
import type { PluginFactory, PluginHost } from '../plugin.js';

/** A plugin that runs once, when the pages are done and the scope is final. Its requests are outside the budgets. */
export function afterPages(run: (frontier: PluginHost) => Promise<void>): PluginFactory {
  return (frontier) => {
    let hasRun = false;
    return {
      onIdle() {
        const { activeHosts, hosts, budget, store } = frontier;
        if (hasRun || isUnjudged(store.phase)) return false;
        hasRun = true;
        void frontier.holding(async () => {
          activeHosts.abandon();
          hosts.closePages();
          budget.allow(Infinity, true);
          await run(frontier);
        });
        return true;
      },
    };
  };
}
