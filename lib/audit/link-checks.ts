import { subrequestTask } from '../frontier/hosts/task.js';
import type { Scheduler } from '../frontier/scheduler.js';
import { type Answer, barePage } from '../records.js';
import type { Row, Waiting } from '../store/store.js';

/** Checks come last, when the scope is final. */
export async function beginChecks(scheduler: Scheduler): Promise<void> {
  scheduler.activeHosts.abandon();
  scheduler.hosts.beginChecks();
  scheduler.budget.allow(Infinity, true);
  for (const target of await scheduler.store.beginChecks()) checkLink(target, scheduler);
}

/** What stops a crawler, where a person with a browser gets the page. */
function obstacleIn({ status, headers, fault }: Answer): string | null {
  if (fault?.lacksIntermediate) return 'missing-intermediate';
  return status === 503 && headers['cf-mitigated'] === 'challenge' ? 'bot-challenge' : null;
}

/** Asks for a link's target with HEAD, then with GET if that fails, since many servers get HEAD wrong. */
export function checkLink({ url, depth }: Pick<Waiting, 'url' | 'depth'>, { hosts, store, chains }: Scheduler): void {
  const done = async (row: Row): Promise<void> => {
    await store.saveCheck(row);
    chains.emitLater([barePage(row, row)]);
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
        maxBytes: 0,
        mayFollow: () => true,
        open: () => ({ write() {}, end() {} }),
        finish(landing, answer) {
          const row = rowOf(landing, answer);
          return row.outcome === 'failed' && method === 'HEAD' ? ask('GET') : done(row);
        },
      }),
    );
  ask('HEAD');
}
