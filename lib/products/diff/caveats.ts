import { isDeepStrictEqual } from 'node:util';
import { counted } from '../../core/format.js';
import { flagName } from '../../core/options/option.js';
import type { AnyOptions } from '../../core/options/options.js';
import { shortfallOf } from '../../crawl/finished/shortfall.js';
import { readMeta } from '../../store/sql/sql.js';
import { fixedOf } from '../../store/stored-options.js';
import type { State } from './side.js';

/** Why a crawl may lack pages that its site had. Empty for a whole one. */
export async function gapsOf({ store, options: { maxDepth } }: State): Promise<string[]> {
  const waiting = await store.waitingCount();
  const tooDeep = Number.isFinite(maxDepth) ? await store.countDeeperThan(maxDepth!) : 0;
  const { lost = 0, notRevisited = 0, rateLimited = 0, unreadable = 0 } = (await shortfallOf(store)) ?? {};
  const isRecrawling = (await readMeta(store.sql.query, 'recrawlStartedAt')) !== undefined;
  const unanswered = lost + notRevisited + rateLimited;
  return [
    waiting > 0 && `${counted(waiting, 'URL')} still waiting`,
    tooDeep > 0 && `${counted(tooDeep, 'URL')} past --max-depth ${maxDepth}`,
    unanswered > 0 && `${counted(unanswered, 'URL')} lost to a host that was away or refused`,
    unreadable > 0 && `${counted(unreadable, 'page')} unreadable`,
    isRecrawling && 'a recrawl that has not ended',
  ].filter((gap) => gap !== false);
}

/** The flags that decide which URLs a crawl takes, and that two crawls had other values for. */
export function differingFlags(a: State, b: State): string[] {
  const [first, second] = [fixedOf(a.options), fixedOf(b.options)];
  return (Object.keys(first) as (keyof AnyOptions)[])
    .filter((name) => name !== 'audit' && name !== 'folders' && !isDeepStrictEqual(first[name], second[name]))
    .map((name) => `--${flagName(name)}`);
}
