import type { Explanation } from '../../audit/explanation.js';
import { type ItemOf, LISTS, type ListName } from '../../report/catalog/lists.js';
import { once } from '../../report/catalog/slice.js';
import type { Catalog, Packed, Query, Slice, Summary } from '../../report/catalog/types.js';

/** From the page's address. */
export function token(): string {
  return new URLSearchParams(location.search).get('token') ?? '';
}

/** Asks the server. With a body it is a command. */
export async function ask<T>(path: string, body?: object): Promise<T> {
  const options = { headers: { 'x-token': token() }, ...(body && { method: 'POST', body: JSON.stringify(body) }) };
  const response = await fetch(path, options).catch(() => {
    throw new Error('crawlrank does not answer. Is the command still running?');
  });
  const value = (await response.json()) as T;
  if (!response.ok) throw new Error((value as { error: string }).error);
  return value;
}

export interface Hit {
  url: string;
  title: string;
  snippet: string;
}

export interface Answer {
  url: string;
  title: string;
  headings: string[];
  /** Without its markup. */
  text: string;
}

/** One crawl at one time. New data is a new source. */
export interface Source {
  summary: Summary;
  list<Name extends ListName>(name: Name, query: Query): Promise<Slice<ItemOf<Name>>>;
  /** What only a server can say. */
  server?: {
    why(url: string): Promise<Explanation>;
    search(q: string, limit: number): Promise<Hit[]>;
    ask(q: string): Promise<Answer[]>;
  };
}

export interface View {
  element: HTMLElement;
  /** Called when the source or the address has changed. */
  update(source: Source): void;
}

async function unpacked(part: unknown): Promise<unknown> {
  if (typeof part !== 'string') return part;
  const text = atob(part);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

export function reportSource({ parts, ...summary }: Packed): Source {
  const catalog = Object.fromEntries(
    Object.entries(parts).map(([name, part]) => [name, once(() => unpacked(part))]),
  ) as Catalog;
  return { summary, list: (name, query) => LISTS[name](catalog, query) as Promise<Slice<never>> };
}

export async function serverSource(place: number): Promise<Source> {
  const get = <T>(path: string, query: Query = {}): Promise<T> =>
    ask<T>(`${path}?${new URLSearchParams({ ...query, crawl: String(place) }).toString()}`);
  return {
    summary: await get('/page/summary'),
    list: (list, query) => get('/page/list', { ...query, list }),
    server: {
      why: (url) => get('/api/why', { url }),
      ask: (q) => get('/api/ask', { q }),
      search: (q, limit) => get('/api/search', { q, limit: String(limit) }),
    },
  };
}
