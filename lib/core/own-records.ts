// Records that a user's code has made or changed.
import { inspect } from 'node:util';
import { label } from './facts/label.js';
import { type Answer, bareAnswer, bodyOf, lengthOf, plainRequest } from './http/messages.js';
import { answerOf } from './http/response.js';
import { InputError } from './input-error.js';
import { quoted, withoutPasswords } from './printable.js';
import {
  barePage,
  type Crawl,
  type Extracted,
  type Fetched,
  type Lease,
  type Link,
  type Page,
  type Visit,
} from './records.js';
import { withoutFragment } from './url/names.js';
import { resolveLink } from './url/resolve-link.js';
import { parseSeed, withRoute } from './url/seed.js';
import type { SeedTrust } from './url/seed-trust.js';

const OUR_FIELDS = new Set(
  'url depth purpose lease outcome status reason redirectTo headers body cached hash title links'.split(' '),
);

/** The fields that are not those of every record. */
export function furtherFields(record: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(record).filter(([name]) => !OUR_FIELDS.has(name)));
}

export function hasFurtherFields(record: object): boolean {
  for (const name in record) if (!OUR_FIELDS.has(name)) return true;
  return false;
}

/** Marks a record that goes from our fetcher straight to our next stage. Its body stays in `parts`, and nothing checks it. */
export const UNSEEN = Symbol('unseen');

export type Arrival = Fetched & Answer & { [UNSEEN]?: true };

export const bodyBytes = (record: Arrival): number =>
  record[UNSEEN] ? lengthOf(record.parts) : (record.body?.length ?? 0);

/** A URL, or any record that has one. */
export type UrlRecord = string | URL | { url: string | URL };

/** A visit for whatever was written to a stage. One that no frontier gave takes its trust from `trust`. */
export function visitOf(stage: string, record: UrlRecord, trust: SeedTrust, hasRoutes: boolean): Visit {
  const fields = (typeof record === 'string' || record instanceof URL ? { url: record } : record) as Partial<Visit>;
  if (fields.lease?.crawl) return fields as Visit;
  if (typeof fields.url !== 'string' && !((fields.url as unknown) instanceof URL))
    throw new InputError(`${stage}: expected a record with a url; got ${quoted(inspect(record, { depth: 0 }))}`);
  const seed = parseSeed(String(fields.url));
  if (seed) trust.add(seed);
  const url = (seed && hasRoutes ? withRoute(seed) : seed)?.url ?? withoutPasswords(String(fields.url));
  const depth = typeof fields.depth === 'number' ? fields.depth : null;
  const lease = freeLease({ url, depth }, { ...NO_CRAWL, trust }, seed ? null : bareAnswer('failed', 'bad-url'));
  return { ...fields, url, depth, purpose: 'page', lease };
}

export function withFileBody(page: Page, answer: Answer): Page {
  return answer.outcome === 'file' ? { ...page, body: bodyOf(answer)! } : page;
}

/** The page for what a user's extractor found. Its links are resolved, and each target is kept once. */
export function pageOf(visit: Pick<Visit, 'url' | 'depth'>, answer: Answer, found: Extracted): Page {
  const page = { ...barePage(visit, answer), ...furtherFields(found) };
  if (answer.outcome !== 'ok') return withFileBody(page, answer);
  const links = new Map<string, Link>();
  for (const link of found.links ?? []) {
    const { url: href, text, rel } = typeof link === 'string' ? { url: link } : (link as Link);
    const url = resolveLink(String(href), visit.url);
    if (url !== null && !links.has(url))
      links.set(url, (text ?? rel) === undefined ? { url } : { url, text: label(text ?? ''), rel: label(rel ?? '') });
  }
  return { ...page, title: label(found.title ?? ''), links: [...links.values()] };
}

const NO_CRAWL: Omit<Crawl, 'trust'> = {
  needs: { anchors: false, hashes: false, bodies: false, obeyNofollow: false, routes: false, options: {}, facts: [] },
  options: {},
  resources: null,
  stopping: new AbortController().signal,
  ref: () => () => {},
  isInterrupted: () => false,
  noteExtractor() {},
  noteRead() {},
};

/** A lease that no frontier waits for. With a `known` answer, no request is made. */
export function freeLease(visit: Pick<Visit, 'url' | 'depth'>, crawl: Crawl, known: Answer | null): Lease {
  const { url, depth } = visit;
  const lease: Omit<Lease, 'crawl'> = {
    async skip() {},
    async settle(result) {
      const found = await result;
      return lease.complete(pageOf(visit, (await lease.accept(found))!, found));
    },
    fetch: async (transport) =>
      known ?? transport({ ...plainRequest(withoutFragment(url), crawl.trust), pageUrl: url, depth }),
    accept: async (record, types) => known ?? answerOf(url, record, types),
    complete: async (page) => (page ? [page] : []),
  };
  // Hidden, so that a record can be printed as JSON.
  return Object.defineProperty(lease as Lease, 'crawl', { value: crawl });
}

function asJson(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    // A user's field that JSON cannot hold costs only itself.
    return undefined;
  }
}

/** As JSON, what a page has beyond its stored result. */
export function unreadFields(page: Page): string {
  const { cached, hash, headers, body } = page;
  const fields = Object.entries({ ...furtherFields(page), cached, hash, headers, body: body?.toString('base64') });
  return `{${fields.flatMap(([name, value]) => asJson({ [name]: value })?.slice(1, -1) || []).join()}}`;
}
