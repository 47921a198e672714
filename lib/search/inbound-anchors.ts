import { listAt } from '../collections/list-at.js';
import { slices } from '../collections/slices.js';
import type { LinkStore } from '../graph/link-store.js';
import type { StateReader } from '../store/sql/reader.js';
import type { Query } from '../store/sql/sql.js';
import { folded } from './terms.js';

/** A term that no query can hold, which keeps a phrase from running across two anchors. */
const BETWEEN_ANCHORS = ' ¶ ';
/** Menus repeat their anchors on every page. This many are remembered, to write most of them once. */
const REMEMBERED = 200_000;

/**
 * Lists the anchor texts of the links to each page in a temporary table, since there can be more than fit in memory.
 * Returns the function that gives them, folded and joined, for pages by their ids in the graph.
 */
export async function inboundAnchors(
  query: Query,
  state: StateReader,
  graph: LinkStore,
): Promise<(pages: readonly number[]) => Promise<string[]>> {
  const { list } = state.sql;
  await query('CREATE TEMP TABLE IF NOT EXISTS inbound (page integer, anchor text)');
  await query('DELETE FROM inbound');
  const rows = graph.rows();
  const written = new Set<string>();
  for (const sources of slices([...graph.pageIds.view()])) {
    const texts = await state.anchorTexts(sources.map((source) => graph.urls[source]!));
    const items: string[] = [];
    for (const [place, source] of sources.entries()) {
      for (const [at, id] of rows.next().value![1].entries()) {
        const target = graph.landings[id]!;
        const text = texts[place]![at];
        if (!text || target === source || !graph.isPage(target) || written.has(`${target} ${text}`)) continue;
        written.add(`${target} ${text}`);
        items.push(`${String(target).padStart(10, '0')}${folded(text)}`);
      }
    }
    if (written.size > REMEMBERED) written.clear();
    const cells = 'CAST(substr(j.value, 1, 10) AS integer), substr(j.value, 11)';
    await query(`INSERT INTO inbound SELECT ${cells} FROM ${list}`, JSON.stringify(items));
  }
  await query('CREATE INDEX IF NOT EXISTS inbound_by_page ON inbound (page)');

  return async (pages) => {
    const anchors = new Map<number, string[]>();
    const statement = `SELECT DISTINCT page, anchor FROM ${list} CROSS JOIN inbound WHERE page = CAST(j.value AS integer)`;
    for (const [page, anchor] of await query<[number, string]>(statement, JSON.stringify(pages)))
      listAt(anchors, page).push(anchor);
    return pages.map((page) => listAt(anchors, page).sort().join(BETWEEN_ANCHORS));
  };
}
