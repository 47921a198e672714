import { isUnjudged } from '../../store/store.js';
import type { PartFactory } from '../part.js';
import type { Scheduler } from '../scheduler.js';

/** A part that runs once, when the pages are done and the scope is final. Its requests are outside the budgets. */
export function afterPages(run: (scheduler: Scheduler) => Promise<void>): PartFactory {
  return (scheduler) => {
    let hasRun = false;
    return {
      onIdle() {
        const { activeHosts, hosts, budget, store } = scheduler;
        if (hasRun || isUnjudged(store.phase)) return false;
        hasRun = true;
        void scheduler.holding(async () => {
          activeHosts.abandon();
          hosts.closePages();
          budget.allow(Infinity, true);
          await run(scheduler);
        });
        return true;
      },
    };
  };
}
