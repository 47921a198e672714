import type { Row } from '../../store/store.js';
import type { Side } from './side.js';
import type { UrlMap } from './url-map.js';

/** The most that `--max-redirects` allows. A map can make a loop of what was none. */
const MOST_HOPS = 100;

/** Where a URL ends in a crawl. */
export interface Landing {
  url: string;
  /** The page there, or -1. */
  page: number;
  /** For what is no page: its result, if it has one. */
  row?: Row;
}

/** Follows the stored redirects of each URL. */
export async function landingsIn(side: Side, urls: readonly string[], map: UrlMap): Promise<Landing[]> {
  const landings = urls.map((url): Landing => ({ url, page: side.pageAt(url) }));
  let open = landings.filter(({ page }) => page < 0);
  for (let hops = 0; open.length > 0 && hops <= MOST_HOPS; hops++) {
    const rows = await side.rowsAt(open.map(({ url }) => url));
    open = open.filter((landing) => {
      const row = (landing.row = rows.get(landing.url));
      if (row?.outcome !== 'redirect' || row.redirectTo === null) return false;
      const mapped = side.pageAt(row.redirectTo) < 0 ? map.applyAcrossHosts(row.redirectTo) : row.redirectTo;
      landing.url = mapped === row.url ? row.redirectTo : mapped;
      landing.page = side.pageAt(landing.url);
      return landing.page < 0;
    });
  }
  return landings;
}
