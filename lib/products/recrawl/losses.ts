// What a recrawl would lose if its staged answers were committed.
import { listAt, slices } from '../../core/collections/lists.js';
import { evidenceOf, isPermanentRedirect } from '../../core/http/evidence.js';
import { hasBody } from '../../core/http/messages.js';
import { isPlausibleLoss, mergedBy, mergedPages, type Transition } from '../../core/http/plausibility.js';
import { hostOf, withoutQuery } from '../../core/url/names.js';
import { urlsOfIds } from '../../store/sql/link-rows.js';
import type { Sql } from '../../store/sql/sql.js';
import { challengedPages, type Prospect, prospectsOf, rootIds, type StoredPage } from '../../store/sql/staged.js';

const LONGEST_CHAIN = 20;

export interface Lost {
  id: number;
  url: string;
  /** The status of a page that fails, or where one redirects to. */
  now: string;
}

/** Each page stands in one list at most. */
export interface Losses {
  failing: Lost[];
  /** For the time being, or for good but to no page of their own. */
  redirected: Lost[];
  /** The largest group of pages that have turned into one and the same content. */
  merged: Lost[];
  /** Ids of pages that nothing leads to any more. */
  unlinked: number[];
  /** Pages that redirect for good. Where the target has no result yet, the move is unconfirmed. */
  moves: { confirmed: number; unconfirmed: number };
  /** How many of the lost show the marks of a bad day: the same content, or a temporary redirect. */
  suspects: number;
  /** Ids whose answers are no evidence even if the round as a whole is plausible. */
  doubted: number[];
}

export function countOf({ failing, redirected, merged, unlinked }: Losses): number {
  return failing.length + redirected.length + merged.length + unlinked.length;
}

interface Redirected extends StoredPage {
  isPermanent: boolean;
  endId: number;
}

/** The ids that tracing would reach, level by level. Redirects are free. */
async function reachedIds(sql: Sql, hasReadSitemaps: boolean, maxDepth: number): Promise<Set<number>> {
  const { seeds, listed } = await rootIds(sql, hasReadSitemaps);
  const reached = new Set<number>();
  const isNew = (id: number): boolean => reached.size < reached.add(id).size;
  async function spread(roots: number[], levels: number): Promise<void> {
    for (let level = roots.filter(isNew), left = levels; level.length > 0; left--) {
      const linked = new Set<number>();
      for (let redirected: number[] = []; level.length > 0; [level, redirected] = [redirected, []])
        for (const ids of slices(level, 4096))
          for (const { redirectId, targets } of (await prospectsOf(sql, ids)).values()) {
            if (redirectId !== null && isNew(redirectId)) redirected.push(redirectId);
            if (left > 0) for (const target of targets) if (!reached.has(target)) linked.add(target);
          }
      level = [...linked].filter(isNew);
    }
  }
  await spread(seeds, maxDepth);
  // Under a depth limit, the links of a page that has no depth are not followed.
  await spread(listed, maxDepth === Infinity ? Infinity : 0);
  return reached;
}

/** Moves each `endId` to the end of its chain, and returns the results there. */
async function followChains(sql: Sql, pages: Redirected[]): Promise<Map<number, Prospect>> {
  for (let hops = 0; ; hops++) {
    const ends = await prospectsOf(sql, [...new Set(pages.map(({ endId }) => endId))]);
    const going = pages.filter(({ endId }) => (ends.get(endId)?.redirectId ?? null) !== null);
    if (going.length === 0 || hops === LONGEST_CHAIN) return ends;
    for (const page of going) page.endId = ends.get(page.endId)!.redirectId!;
  }
}

/** A query that the redirect has added, as in `/login?next=…`, does not make the target a page of its own. */
function targetKey(from: string, to: string): string {
  const query = from.slice(withoutQuery(from).length);
  return withoutQuery(to) + (to.endsWith(query) ? query : '');
}

async function judgeRedirects(sql: Sql, pages: Redirected[], losses: Losses): Promise<void> {
  const ends = await followChains(sql, pages);
  const urls = new Map(await urlsOfIds(sql, [...new Set(pages.map(({ endId }) => endId))]));
  const arrivals = pages.map((page) => {
    const [end, url] = [ends.get(page.endId), urls.get(page.endId)!];
    const after = end?.outcome === 'ok' ? end.looks() : { hash: '', outline: '' };
    const key = end && page.isPermanent ? url : targetKey(page.url, url);
    return { ...page, end, now: url, key, before: page.looks, after };
  });
  // A page that redirects to its own copy has only lost a second name.
  const others = arrivals.filter(({ before, after }) => before.hash !== after.hash);
  const byTarget = mergedBy(
    others,
    ({ url }) => url,
    ({ key }) => key,
  );
  const sharing = new Set([...byTarget, ...mergedPages(arrivals)].flat());
  for (const arrival of arrivals) {
    const { id, url, now, end, isPermanent } = arrival;
    const isMove = isPermanent && !sharing.has(arrival) && (!end || hasBody(end.outcome));
    if (isMove) losses.moves[end ? 'confirmed' : 'unconfirmed']++;
    else losses.redirected.push({ id, url, now });
    if (isPermanent) continue;
    losses.suspects++;
    if (sharing.has(arrival) || (end && evidenceOf(end) === 'none')) losses.doubted.push(id);
  }
}

/** In a state of many sites, one site's bad day is too small to hold the round. Its pages then stand all the same. */
async function doubtedOnTheirHosts(sql: Sql, groups: Lost[][], pageIds: readonly number[]): Promise<number[]> {
  const byHost = new Map<string, number[]>();
  groups.forEach((group, at) => group.forEach(({ id, url }) => listAt(byHost, `${hostOf(url)} ${at}`).push(id)));
  const large = [...byHost].filter(([, ids]) => !isPlausibleLoss(ids.length, 0));
  const counts = new Map<string, number>();
  for (const ids of large.length > 0 ? slices(pageIds, 4096) : [])
    for (const [, url] of await urlsOfIds(sql, ids)) counts.set(hostOf(url), (counts.get(hostOf(url)) ?? 0) + 1);
  return large.flatMap(([key, ids]) => (isPlausibleLoss(ids.length, counts.get(key.split(' ')[0]!) ?? 0) ? [] : ids));
}

/** `pageIds` are the stored pages. */
export async function lossesOf(
  sql: Sql,
  pageIds: readonly number[],
  { hasReadSitemaps, maxDepth = Infinity }: { hasReadSitemaps: boolean; maxDepth?: number },
): Promise<Losses> {
  const moves = { confirmed: 0, unconfirmed: 0 };
  const losses: Losses = { failing: [], redirected: [], merged: [], unlinked: [], moves, suspects: 0, doubted: [] };
  const redirected: Redirected[] = [];
  const changed: (Lost & Transition)[] = [];
  for await (const pages of challengedPages(sql)) {
    const prospects = await prospectsOf(
      sql,
      pages.map(({ id }) => id),
    );
    for (const page of pages) {
      const { id, url } = page;
      const { outcome, status, reason, redirectId, looks } = prospects.get(id)!;
      if (outcome === 'ok') changed.push({ id, url, now: '', before: page.looks, after: looks() });
      else if (redirectId !== null)
        redirected.push({ ...page, isPermanent: isPermanentRedirect(status), endId: redirectId });
      else losses.failing.push({ id, url, now: reason === 'http-status' ? `status ${status}` : (reason ?? outcome) });
    }
  }
  await judgeRedirects(sql, redirected, losses);
  const groups = mergedPages(changed);
  losses.merged = groups[0] ?? [];
  losses.suspects += losses.merged.length;
  losses.doubted = losses.doubted.concat(await doubtedOnTheirHosts(sql, groups, pageIds));

  const judged = new Set([losses.failing, redirected, losses.merged].flat().map(({ id }) => id));
  const reached = await reachedIds(sql, hasReadSitemaps, maxDepth);
  losses.unlinked = pageIds.filter((id) => !reached.has(id) && !judged.has(id));
  return losses;
}
