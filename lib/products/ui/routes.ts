import { plainText } from '../../core/facts/content.js';
import { parseSeed } from '../../core/url/seed.js';
import { explain } from '../audit/why.js';
import type { LinkItem } from '../report/catalog/links.js';
import { LISTS, type ListName } from '../report/catalog/lists.js';
import type { Query } from '../report/catalog/types.js';
import { askIn } from '../search/ask.js';
import { searchIn } from '../search/search.js';
import type { Snapshot, Snapshots } from './snapshots.js';

const HITS_SHOWN = 30;
const LINK_LISTS: string[] = ['chain', 'linksIn', 'linksOut'] satisfies ListName[];

/** Gives the value to send as JSON, or undefined where there is no such thing. */
type Route = (query: Query, snapshot: Snapshot, snapshots: Snapshots) => unknown;

function withTexts(links: LinkItem[], { crawl }: Snapshot, snapshots: Snapshots): Promise<LinkItem[]> {
  return snapshots.reading(async ({ store }) => {
    const pages = await store.pagesAt([...new Set(links.map(({ source }) => source))]);
    return links.map((item) => {
      const { source, target } = item;
      const written = pages.get(source)?.links ?? [];
      const link =
        written.find(({ url }) => url === target) ?? written.find(({ url }) => crawl.targetOf(url) === target);
      return { ...item, text: link?.text };
    });
  });
}

const list: Route = async (query, snapshot, snapshots) => {
  const { list: name = '' } = query;
  if (!Object.hasOwn(LISTS, name)) return undefined;
  const slice = await LISTS[name as ListName](snapshot.catalog, query);
  if (!LINK_LISTS.includes(name)) return slice;
  return { ...slice, items: await withTexts(slice.items as LinkItem[], snapshot, snapshots) };
};

const search: Route = ({ q = '', limit = String(HITS_SHOWN) }, _snapshot, snapshots) =>
  snapshots.reading(({ store }) => searchIn(store.sql, q, { limit: Number(limit) }));

const answers: Route = ({ q = '' }, _snapshot, snapshots) =>
  snapshots.reading(async ({ store }) =>
    (await askIn(store.sql, q, {})).map((it) => ({ ...it, text: plainText(it.text) })),
  );

const why: Route = ({ url = '' }, _snapshot, snapshots) => {
  const seed = parseSeed(url);
  return seed ? snapshots.withLatest((crawl) => explain(seed.url, crawl)) : undefined;
};

/** What can be read of a crawl. They serve the page's own script, and change with it. */
export const ROUTES = new Map<string, Route>([
  ['/api/search', search],
  ['/api/ask', answers],
  ['/api/why', why],
  ['/page/summary', (_query, { summary }) => summary],
  ['/page/list', list],
]);
