import type { ReferenceList } from '../core/facts/reference-list.js';
import type { Answer, Result } from '../core/http/messages.js';

/** A file that an audit has asked for, and that is no part of the crawl. Its result is that at the end of its redirects. */
export interface Resource extends Omit<Result, 'redirectTo'> {
  /** Of an `asset` only the status is known. A `chain` has the hops of a checked link. The others were read. */
  kind: 'asset' | 'chain' | 'style' | 'sitemap';
  url: string;
  /** The URLs that it redirects through, the last included. */
  hops: string[];
  references?: ReferenceList;
  /** It went on past the limit on its size. */
  isCut?: boolean;
}

export function resourceOf(
  kind: Resource['kind'],
  url: string,
  { outcome, status, reason, isCut }: Pick<Answer, 'outcome' | 'status' | 'reason' | 'isCut'>,
  more: Partial<Pick<Resource, 'hops' | 'references'>>,
): Resource {
  return { kind, url, outcome, status, reason, isCut, hops: [], ...more };
}

/** A store keeps the latest resource under each key. */
export function resourceKey({ kind, url }: Pick<Resource, 'kind' | 'url'>): string {
  return `${kind} ${url}`;
}
