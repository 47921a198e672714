// How the pages differ from those before a recrawl, and what its reader has been told of that.
import type { Outcome } from '../../core/http/messages.js';
import { type Change, barePage, type Page } from '../../core/records.js';
import { differs } from '../revisit.js';
import { hexOf } from './reader.js';
import type { Sql, Truth } from './sql.js';

export interface PageChange {
  id: number;
  url: string;
  change: Change;
  /** Equal for as long as there is nothing more to tell. */
  version: string;
  /** A reader has finished with this version. */
  isRead: boolean;
  /** False while the URL waits to be crawled afresh. */
  hasResult: boolean;
}

type Text = string | null;
type VersionCells = [hash: Uint8Array | null, digest: Text, title: Text];
type Cells = [
  ...[id: number, url: string, hasResult: Truth, isPage: Truth, wasPage: Truth],
  ...[told: Change | null, toldVersion: Text, isRead: Truth],
  ...VersionCells,
  ...VersionCells,
];

const IS_PAGE = "(u.is_in AND r.id IS NOT NULL AND r.outcome = 'ok')";
const CANDIDATES = `
  SELECT u.id, u.url, r.id IS NOT NULL, ${IS_PAGE}, b.id IS NOT NULL, a.change, a.version, a.is_read,
    r.content_hash, r.content_digest, r.title, b.content_hash, b.content_digest, b.title
  FROM urls u LEFT JOIN results r ON r.id = u.id LEFT JOIN pages_before b ON b.id = u.id LEFT JOIN announced a ON a.id = u.id
  WHERE (a.id IS NOT NULL OR ${IS_PAGE} != (b.id IS NOT NULL) OR (${IS_PAGE} AND r.content_hash IS DISTINCT FROM b.content_hash))`;

function changeOf(cells: Cells, comparesContent: boolean): PageChange[] {
  const [id, url, hasResult, isPage, wasPage, told, toldVersion, isRead, hash, digest, title, ...before] = cells;
  const hasChanged = differs(
    { hash: before[0], digest: before[1], title: before[2] },
    { hash, digest, title },
    comparesContent,
  );
  // A page that is as it was before still counts if the reader has heard otherwise meanwhile.
  if (isPage && wasPage && !hasChanged && told === null) return [];
  const change = !isPage ? 'gone' : !wasPage || told === 'gone' || told === 'new' ? 'new' : 'changed';
  const version = !isPage ? 'gone' : comparesContent && digest ? `${digest} ${title}` : hexOf(hash);
  return [
    { id, url, change, version, isRead: Boolean(isRead) && version === toldVersion, hasResult: Boolean(hasResult) },
  ];
}

/** By URL. */
export async function changesOf({ query }: Sql, comparesContent: boolean): Promise<PageChange[]> {
  const known = 'SELECT id FROM results UNION SELECT id FROM pages_before UNION SELECT id FROM announced';
  const rows = await query<Cells>(`${CANDIDATES} AND u.id IN (${known})`);
  return rows.flatMap((cells) => changeOf(cells, comparesContent)).sort((a, b) => (a.url < b.url ? -1 : 1));
}

export async function changeAt({ query }: Sql, url: string, comparesContent: boolean): Promise<PageChange | undefined> {
  const [cells] = await query<Cells>(`${CANDIDATES} AND u.url = $1`, url);
  return cells && changeOf(cells, comparesContent)[0];
}

/** Comes before the reader sees the change, so that it is put right even if the page goes back to what it was. */
export async function announce({ query }: Sql, { id, change, version }: PageChange): Promise<void> {
  const statement = `INSERT INTO announced VALUES ($1, $2, $3, FALSE)
    ON CONFLICT (id) DO UPDATE SET change = excluded.change, version = excluded.version, is_read = FALSE`;
  await query(statement, id, change, version);
}

export async function markAnnounced({ query, list }: Sql, ids: readonly number[], isRead: boolean): Promise<void> {
  await query(
    `UPDATE announced SET is_read = ${isRead} WHERE id IN (SELECT CAST(j.value AS bigint) FROM ${list})`,
    JSON.stringify(ids),
  );
}

/** For a URL that is no longer part of the crawl: its last answer, unless that was a page. */
export async function unlinkedPage({ query }: Sql, id: number, url: string): Promise<Page> {
  const [row] = await query<[Outcome, number | null, string | null, string | null]>(
    `SELECT outcome, status, reason, (SELECT url FROM urls WHERE id = redirect_id) FROM results
      WHERE id = $1 AND outcome != 'ok'`,
    id,
  );
  const [outcome, status, reason, redirectTo] = row ?? ['skipped', null, 'unlinked', null];
  return barePage({ url, depth: null }, { outcome, status, reason, redirectTo });
}
