import { counted } from '../../core/format.js';
import { isLost, NOT_REVISITED, PARTLY_RENDERED } from '../../core/http/evidence.js';
import type { StoredResults } from '../../store/store.js';

/** By how much a crawl is incomplete, through no limit that the user set. */
export interface Shortfall {
  /** URLs in scope whose host, or the network, was away or given up. */
  lost: number;
  /** Results that stand only because their last revisit gave no evidence. */
  notRevisited: number;
  /** URLs in scope that still answered 429 at their last retry. */
  rateLimited: number;
  unreadable: number;
  /** Links out of scope whose checks went the same ways. */
  unchecked: number;
  /** Pages that a failed request of their scripts left empty or incomplete. Absent if there are none. */
  partlyRendered?: number;
}

/** Null for a complete crawl. */
export async function shortfallOf(store: StoredResults): Promise<Shortfall | null> {
  const shortfall: Shortfall = { lost: 0, notRevisited: 0, rateLimited: 0, unreadable: 0, unchecked: 0 };
  for (const ending of await store.endings()) {
    if (ending.detail === NOT_REVISITED) shortfall.notRevisited += ending.count;
    else if (ending.reason === 'unreadable') shortfall.unreadable += ending.count;
    else if (ending.detail === PARTLY_RENDERED || ending.reason === 'empty-shell')
      shortfall.partlyRendered = (shortfall.partlyRendered ?? 0) + ending.count;
    else if (isLost(ending))
      shortfall[ending.isCheck ? 'unchecked' : ending.reason === 'http-status' ? 'rateLimited' : 'lost'] +=
        ending.count;
  }
  return Object.values(shortfall).some((count) => count > 0) ? shortfall : null;
}

/** A single 429, or an outside host, is no reason to fail a check of the site. */
export function failsCheck(shortfall: Shortfall | null): boolean {
  if (shortfall === null) return false;
  return shortfall.lost + shortfall.notRevisited + shortfall.unreadable + (shortfall.partlyRendered ?? 0) > 0;
}

export const INCOMPLETE = 'the crawl is incomplete';

export function shortfallLine(
  { lost, notRevisited, rateLimited, unreadable, unchecked, partlyRendered = 0 }: Shortfall,
  hasState: boolean,
): string {
  const parts = [
    lost > 0 && `${counted(lost, 'URL')} lost to a host that was away or given up`,
    notRevisited > 0 && `${counted(notRevisited, 'URL')} not revisited for want of an answer`,
    rateLimited > 0 && `${counted(rateLimited, 'URL')} refused with status 429`,
    unreadable > 0 && `${counted(unreadable, 'page')} unreadable`,
    partlyRendered > 0 && `${counted(partlyRendered, 'page')} not rendered whole`,
    unchecked > 0 && `${counted(unchecked, 'outside link')} not checked`,
  ];
  const again =
    notRevisited > 0 || (hasState && partlyRendered > 0)
      ? 'a recrawl asks'
      : hasState
        ? 'a resume or a recrawl asks'
        : 'with --state, a resume would ask';
  const remedy = lost + notRevisited + rateLimited + unchecked + partlyRendered > 0 ? `; ${again} again` : '';
  return `${INCOMPLETE}: ${parts.filter(Boolean).join(', ')}${remedy}`;
}
