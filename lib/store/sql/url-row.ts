import { type Entry, FAR } from '../admission.js';
import type { Standing } from '../store.js';
import type { Truth } from './sql.js';

export const URL_COLUMNS = 'id, url, standing, depth, hops, is_listed, is_in, is_settled, priority';
export type UrlCells = [number, string, Standing, number | null, number | null, Truth, Truth, Truth, number];

export interface StoredEntry extends Entry {
  id: number;
  /** That of its row in the queue. */
  queuedPriority: number;
}

export function newUrlCells(id: number, url: string, standing: Standing): UrlCells {
  return [id, url, standing, null, null, false, false, false, 0];
}

export function entryOf([id, url, standing, depth, hops, isListed, isIn, isSettled, priority]: UrlCells): StoredEntry {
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
    queuedPriority: priority,
  };
}
