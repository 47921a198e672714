import { type Ending, evidenceOf } from '../../core/http/evidence.js';
import { type Answer, bareAnswer, type Result } from '../../core/http/messages.js';
import type { CrawlOptions } from '../../core/options/options.js';
import { barePage } from '../../core/records.js';
import { resourceOf } from '../../store/resource.js';
import type { Row, Target } from '../../store/store.js';
import { subrequestTask } from '../hosts/task.js';
import type { PluginFactory, PluginHost } from '../plugin.js';
import { afterPages } from './after-pages.js';

/** Checks the links that are out of scope. */
export function linkChecks(listTargets: () => Promise<Target[]>): PluginFactory {
  return afterPages(async (frontier) => {
    for (const target of await listTargets()) checkLink(target, frontier);
  });
}

/** What stops a crawler, where a person with a browser gets the page. */
function obstacleIn({ reason, fault }: Answer, { audit }: CrawlOptions): string | null {
  if (fault?.lacksIntermediate) return 'missing-intermediate';
  return audit && reason === 'dns' && !fault?.isUnknownName ? 'dns' : null;
}

/** How a check ended, given its last answer. */
export function endingOf(answer: Answer, options: CrawlOptions): Omit<Result, 'redirectTo'> {
  const { outcome, status, reason } = answer;
  if (outcome === 'redirect') return { outcome: 'failed', status, reason: 'redirect-loop' };
  const obstacle = obstacleIn(answer, options);
  if (obstacle) return { outcome: 'skipped', status, reason: obstacle };
  return { outcome: outcome === 'ok' ? 'checked' : outcome, status, reason };
}

/** A target that was known to be missing stays so until an answer shows otherwise. */
export function betterKnown<Check extends Ending>(found: Check, earlier: Check | undefined): Check {
  return earlier?.outcome === 'failed' && evidenceOf(earlier) === 'absence' && evidenceOf(found) === 'none'
    ? earlier
    : found;
}

/** Asks for a link's target with HEAD, then with GET if that fails, since many servers get HEAD wrong. */
export function checkLink({ url, depth, suspicion }: Target, frontier: PluginHost): void {
  const { hosts, store, emit, onStored, options, linkCache } = frontier;
  async function save(ending: Omit<Result, 'redirectTo'>, hops: string[], landing: string): Promise<void> {
    const found: Row = { url, depth, title: '', redirectTo: landing === url ? null : landing, ...ending };
    const row = betterKnown(found, evidenceOf(found) === 'none' ? await store.lastCheckOf(url) : undefined);
    // A row has room for the last hop only.
    if (hops.length > 1) await store.saveResource(resourceOf('chain', url, row, { hops }));
    await store.saveCheck(row);
    onStored(row, false);
    emit([barePage(row, row)]);
  }

  function ask(method: 'HEAD' | 'GET'): void {
    const hops = [...(cached?.hops ?? [])];
    async function finish(landing: string, answer: Answer): Promise<void> {
      const ending = endingOf(answer, options);
      if (ending.outcome === 'failed' && method === 'HEAD') return ask('GET');
      if (ending.outcome === 'checked' && !cached) linkCache?.add({ url, status: ending.status, hops });
      await save(ending, hops, cached?.hops.at(-1) ?? landing);
    }
    const mayFollow = (target: string): boolean => hops.push(target) > 0;
    const task = subrequestTask(url, { purpose: 'check', method, mayFollow, finish });
    // It still goes through its host's queue, by which a fleet counts its checks.
    if (cached) task.ending = bareAnswer('ok', null, cached.status);
    if (suspicion === 'action' && !options.followActions) task.ending = bareAnswer('skipped', 'action');
    hosts.enqueue(task);
  }
  const cached = linkCache?.get(url);
  ask('HEAD');
}
