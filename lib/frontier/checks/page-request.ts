import { isDeclaredHtml } from '../../core/http/classify.js';
import { NEEDS_SCRIPTS, REFRESHES } from '../../core/http/evidence.js';
import { type Answer, gatheringInto, type PageSummary, type Subrequest } from '../../core/http/messages.js';
import { DEFAULTS } from '../../core/options/options.js';
import type { Details, Page } from '../../core/records.js';
import { subrequestTask } from '../hosts/task.js';
import type { PluginHost } from '../plugin.js';

/** Asks for a URL that is no part of the crawl. A page is rendered and read like any other, but gives no record. */
export function requestPage(
  { hosts, options }: PluginHost,
  url: string,
  { mayFollow, finish }: Pick<Subrequest, 'mayFollow' | 'finish'>,
): void {
  const chunks: Buffer[] = [];
  const subrequest: Subrequest = {
    purpose: 'check',
    maxBytes: options.maxBodyBytes ?? DEFAULTS.maxBodyBytes,
    open: gatheringInto(chunks),
    pageIn: ({ outcome, headers }: Answer) => (outcome === 'ok' && isDeclaredHtml(headers) ? chunks : null),
    mayFollow,
    finish,
  };
  hosts.enqueue(subrequestTask(url, subrequest));
}

export function summaryOf({ title, links }: Page, { contentHash, facts, detail }: Details = {}): PageSummary {
  return {
    title,
    hash: Buffer.from(contentHash ?? [])
      .toString('hex')
      .toUpperCase(),
    fingerprint: facts?.fingerprint ?? '',
    isShell: detail === NEEDS_SCRIPTS,
    refreshTo: detail === REFRESHES ? links[0]?.url : undefined,
  };
}
