import { isPermanentRedirect } from '../../core/http/evidence.js';
import type { PageSummary, Result } from '../../core/http/messages.js';
import type { Side } from './side.js';
import type { UrlMap } from './url-map.js';

/** The most that `--max-redirects` allows. A map can make a loop of what was none. */
const MOST_HOPS = 100;
const SOFT: Result = { outcome: 'failed', status: 200, reason: 'soft-404', redirectTo: null };

/** Where a URL ends in a crawl. */
export interface Landing {
  url: string;
  /** The page there, or -1. */
  page: number;
  /** A page that only `--verify` has seen. */
  summary?: PageSummary;
  /** For what is no page: its result, if it has one. */
  result?: Result;
  /** Redirects and refreshes. A host's rewrite is none. */
  hops: number;
  /** The status of the first temporary one. */
  temporary?: number;
}

/** What a URL answered, unless that is the crawl's page. */
function answerAt(landing: Landing, side: Side, rows: Map<string, Result>): Result | undefined {
  const { url, page } = landing;
  const move = side.areMovesNewer || (page < 0 && !rows.has(url)) ? side.moves.get(url) : undefined;
  const summary = move?.summary;
  const refreshTo = move ? summary?.refreshTo : side.refreshes.get(page);
  if (refreshTo !== undefined) return { outcome: 'redirect', status: 301, reason: null, redirectTo: refreshTo };
  if (move ? summary && side.soft.ofPage({ ...summary, url }) === 'missing' : side.softPages.has(page)) return SOFT;
  if (page >= 0 && (!move || summary)) return undefined;
  landing.summary = summary;
  return move ? { ...move, redirectTo: move.hops[0] ?? null } : rows.get(url);
}

/** Follows the stored redirects of each URL. */
export async function landingsIn(side: Side, urls: readonly string[], map: UrlMap): Promise<Landing[]> {
  const landings = urls.map((url): Landing => ({ url, page: side.pageAt(url), hops: 0 }));
  let open = landings;
  for (let round = 0; open.length > 0 && round <= MOST_HOPS; round++) {
    const wanted = open.flatMap(({ url, page }) => (page < 0 ? url : []));
    const rows = new Map((wanted.length > 0 ? await side.crawl.store.rows(wanted) : []).map((row) => [row.url, row]));
    open = open.filter((landing) => {
      const result = (landing.result = answerAt(landing, side, rows));
      if (result) landing.page = -1;
      if (result?.outcome !== 'redirect' || result.redirectTo === null) return false;
      const { status, redirectTo } = result;
      landing.hops += Number(status !== 200);
      if (status !== 200 && !isPermanentRedirect(status)) landing.temporary ??= status!;
      landing.url = nextUrl(landing.url, redirectTo, side, map);
      landing.page = side.pageAt(landing.url);
      return true;
    });
  }
  for (const landing of open) landing.page = -1;
  return landings;
}

/** A staging site often redirects to the live host where it means itself. */
export function nextUrl(url: string, redirectTo: string, side: Side, map: UrlMap): string {
  const mapped = side.pageAt(redirectTo) < 0 ? map.applyAcrossHosts(redirectTo) : redirectTo;
  return mapped === url ? redirectTo : mapped;
}
