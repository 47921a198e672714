import type { ReferenceList } from '../core/facts/reference-list.js';
import type { Answer, Result, PageSummary } from '../core/http/messages.js';

/** A file that an audit has asked for, and that is no part of the crawl. Its result is that at the end of its redirects. */
export interface Resource extends Omit<Result, 'redirectTo'> {
  /**
   * Of an `asset` only the status is known. A `chain` has the hops of a checked link. A `probe` is a URL that was made up, and
   * a `move` is one of an earlier site. `rules` are a host's redirects. `robots` is there only if it forbids the whole site.
   */
  kind: 'asset' | 'chain' | 'style' | 'sitemap' | 'probe' | 'move' | 'rules' | 'robots';
  url: string;
  /** The URLs that it redirects through, the last included. */
  hops: string[];
  references?: ReferenceList;
  /** It went on past the limit on its size. */
  isCut?: boolean;
  bytes?: number;
  /** It is declared as HTML, and starts as such. */
  isHtml?: boolean;
  isImage?: boolean;
  /** Of a probe or a move that ended at a page. */
  summary?: PageSummary;
  /** That of its first redirect. */
  redirectStatus?: number;
  /** Of `rules`: the path from the site's folder, which may lead out of it. */
  file?: string;
}

export function resourceOf(
  kind: Resource['kind'],
  url: string,
  { outcome, status, reason, isCut }: Pick<Answer, 'outcome' | 'status' | 'reason' | 'isCut'>,
  more: Partial<
    Pick<Resource, 'hops' | 'references' | 'bytes' | 'isHtml' | 'isImage' | 'summary' | 'redirectStatus'>
  > = {},
): Resource {
  return { kind, url, outcome, status, reason, isCut, hops: [], ...more };
}

/** A store keeps the latest resource under each key. */
export function resourceKey({ kind, url }: Pick<Resource, 'kind' | 'url'>): string {
  return `${kind} ${url}`;
}
