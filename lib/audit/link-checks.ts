import { subrequestTask } from '../frontier/hosts/task.js';
import type { PartFactory } from '../frontier/part.js';
import type { Scheduler } from '../frontier/scheduler.js';
import type { Answer } from '../http/messages.js';
import { barePage } from '../records.js';
import type { Row, Waiting } from '../store/store.js';

/** Checks the links that are out of scope. That comes last, when the scope is final. */
export function linkChecks(listTargets: () => Promise<Pick<Waiting, 'url' | 'depth'>[]>): PartFactory {
  return (scheduler) => ({
    onIdle() {
      const { activeHosts, hosts, budget, store } = scheduler;
      if (hosts.hasClosedPages || store.isRevisiting) return false;
      void scheduler.holding(async () => {
        activeHosts.abandon();
        hosts.closePages();
        budget.allow(Infinity, true);
        for (const target of await listTargets()) checkLink(target, scheduler);
      });
      return true;
    },
  });
}

/** What stops a crawler, where a person with a browser gets the page. */
function obstacleIn({ status, headers, fault }: Answer): string | null {
  if (fault?.lacksIntermediate) return 'missing-intermediate';
  return status === 503 && headers['cf-mitigated'] === 'challenge' ? 'bot-challenge' : null;
}

/** Asks for a link's target with HEAD, then with GET if that fails, since many servers get HEAD wrong. */
export function checkLink({ url, depth }: Pick<Waiting, 'url' | 'depth'>, { hosts, store, emit }: Scheduler): void {
  const done = async (row: Row): Promise<void> => {
    await store.saveCheck(row);
    emit([barePage(row, row)]);
  };
  const rowOf = (landing: string, answer: Answer): Row => {
    const { outcome, status, reason } = answer;
    const row = { url, depth, status, title: '', redirectTo: landing === url ? null : landing };
    if (outcome === 'redirect') return { ...row, outcome: 'failed', reason: 'redirect-loop' };
    const obstacle = obstacleIn(answer);
    if (obstacle) return { ...row, outcome: 'skipped', reason: obstacle };
    return { ...row, outcome: outcome === 'ok' ? 'checked' : outcome, reason };
  };
  const ask = (method: 'HEAD' | 'GET'): void =>
    hosts.enqueue(
      subrequestTask(url, {
        purpose: 'check',
        method,
        mayFollow: () => true,
        finish(landing, answer) {
          const row = rowOf(landing, answer);
          return row.outcome === 'failed' && method === 'HEAD' ? ask('GET') : done(row);
        },
      }),
    );
  ask('HEAD');
}
