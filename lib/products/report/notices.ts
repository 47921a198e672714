import { counted } from '../../core/format.js';
import { GIVEN_UP_REASONS, isLost } from '../../core/http/evidence.js';
import { codeOf } from '../../core/http/reasons.js';
import { hostOf } from '../../core/url/names.js';
import { shortfallLine } from '../../crawl/finished/shortfall.js';
import type { Site } from '../audit/site.js';
import type { Notice } from './catalog/types.js';

const HOSTS_NAMED = 3;

function linksTo(codes: string[]): Notice['links'] {
  return [...new Set(codes)]
    .filter(Boolean)
    .sort()
    .map((code) => [`List the URLs: ${code}`, { code }]);
}

async function lost({ crawl: { store, state }, shortfall, rows }: Site): Promise<Notice | null> {
  if (!shortfall) return null;
  const hosts = [...new Set(rows.flatMap(({ url, reason }) => (GIVEN_UP_REASONS.has(reason!) ? hostOf(url) : [])))];
  const among = hosts.length > HOSTS_NAMED ? ` ${counted(hosts.length, 'host')}, among them` : '';
  const givenUp = hosts.length > 0 ? ` Given up:${among} ${hosts.slice(0, HOSTS_NAMED).join(', ')}.` : '';
  const endings = (await store.endings()).filter((ending) => isLost(ending) || ending.reason === 'unreadable');
  const line = shortfallLine(shortfall, state !== null);
  return { text: `${line[0]!.toUpperCase()}${line.slice(1)}.${givenUp}`, links: linksTo(endings.map(codeOf)) };
}

function cutShort({ waiting, unfetched, crawl }: Site): Notice | null {
  const count = unfetched.filter(([, verdict]) => verdict === 'unchecked').length;
  const { isRunning, wasInterrupted } = crawl.run ?? {};
  if (count + waiting === 0 && !isRunning && !wasInterrupted) return null;
  const left =
    count >= waiting ? `${counted(count, 'linked URL')} not checked` : `${counted(waiting, 'URL')} still in the queue`;
  const why = isRunning
    ? 'the crawl is still running'
    : wasInterrupted
      ? 'the crawl was stopped'
      : 'a limit cut the crawl short';
  return {
    text: `These results are partial, because ${why}${count + waiting > 0 ? `: ${left}` : ''}.`,
    links: count > 0 ? [['List the unchecked URLs', { outcome: 'unchecked' }]] : [],
  };
}

/** Those that the crawl lost have a notice already. */
function unjudged(site: Site): Notice | null {
  const rows = site.rows.filter((row) => !isLost(row) && site.verdictOn(row) === 'unchecked');
  if (rows.length === 0) return null;
  const text = `${counted(rows.length, 'URL')} could not be checked, so links there may work or not.`;
  return { text, links: linksTo(rows.map(codeOf)) };
}

function unrendered({ pages }: Site): Notice | null {
  const count = pages.filter(({ isShell }) => isShell).length;
  const text = `${counted(count, 'page')} ${count === 1 ? 'is' : 'are'} empty without JavaScript, so what visitors see there was not checked. Crawl with --render auto.`;
  return count > 0 ? { text, links: [] } : null;
}

export async function noticesOf(site: Site): Promise<Notice[]> {
  return [await lost(site), cutShort(site), unrendered(site), unjudged(site)].filter((notice) => notice !== null);
}

/** Why links to other sites were not checked, or null if they were or there are none. */
export function outsideUnchecked(site: Site): string | null {
  const { offline, checkLinks } = site.options;
  if (!site.unfetched.some(([url]) => !site.isInScope(url))) return null;
  return offline ? 'under --offline' : checkLinks ? null : 'without --check-links';
}
