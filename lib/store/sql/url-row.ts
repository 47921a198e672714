import { type Entry, FAR } from '../admission.js';
import type { Standing, Suspicion, Target } from '../store.js';
import type { Truth } from './sql.js';

export const URL_COLUMNS = 'id, url, standing, depth, hops, is_listed, is_in, is_settled, priority, suspicion';
export type UrlCells = [
  number,
  string,
  Standing,
  number | null,
  number | null,
  Truth,
  Truth,
  Truth,
  number,
  Suspicion | null,
];

export interface StoredEntry extends Entry {
  id: number;
  /** That of its row in the queue. */
  queuedPriority: number;
}

export function newUrlCells(id: number, url: string, standing: Standing): UrlCells {
  return [id, url, standing, null, null, false, false, false, 0, null];
}

export function entryOf(cells: UrlCells): StoredEntry {
  const [id, url, standing, depth, hops, isListed, isIn, isSettled, priority, suspicion] = cells;
  return {
    id,
    url,
    standing,
    depth: depth ?? FAR,
    hops: hops ?? FAR,
    isListed: Boolean(isListed),
    isIn: Boolean(isIn),
    isSettled: Boolean(isSettled),
    priority,
    suspicion,
    queuedPriority: priority,
  };
}

export type TargetCells = [url: string, depth: number | null, Suspicion | null];

export function targetOf([url, depth, suspicion]: TargetCells): Target {
  return { url, depth, ...(suspicion && { suspicion }) };
}
