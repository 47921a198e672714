import { isLost } from '../store/losses.js';
import type { StoredResults } from '../store/store.js';

/** By how much a crawl is incomplete, through no limit that the user set. */
export interface Shortfall {
  /** URLs in scope whose host, or the network, was away or given up. */
  lost: number;
  /** URLs in scope that still answered 429 at their last retry. */
  rateLimited: number;
  unreadable: number;
  /** Links out of scope whose checks went the same ways. */
  unchecked: number;
}

/** Null for a complete crawl. */
export async function shortfallOf(store: StoredResults): Promise<Shortfall | null> {
  const shortfall = { lost: 0, rateLimited: 0, unreadable: 0, unchecked: 0 };
  for (const ending of await store.endings()) {
    if (ending.reason === 'unreadable') shortfall.unreadable += ending.count;
    else if (isLost(ending))
      shortfall[ending.isCheck ? 'unchecked' : ending.status === 429 ? 'rateLimited' : 'lost'] += ending.count;
  }
  return Object.values(shortfall).some((count) => count > 0) ? shortfall : null;
}
