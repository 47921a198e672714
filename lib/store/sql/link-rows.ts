import { paged, type Sql } from './sql.js';

/** `targets` is a JSON list of ids. The last three are null unless they were asked for. */
export type LinkRow = [
  id: number,
  outcome: string,
  redirectId: number | null,
  targets: string,
  hash: Uint8Array | null,
  anchors: string,
  facts: string | null,
];

export function linkRows(
  { query }: Sql,
  wanted: { hash?: boolean; anchors: boolean; facts?: boolean },
): AsyncGenerator<LinkRow[]> {
  const more = [
    wanted.hash && 'content_hash',
    wanted.anchors && 'anchors',
    wanted.facts && '(SELECT json FROM facts WHERE id = c.id)',
  ];
  return paged(
    query,
    `SELECT id, outcome, redirect_id, targets, ${more.map((column) => column || 'NULL').join()}
      FROM crawled c WHERE id > $1 ORDER BY id LIMIT 2048`,
  );
}

export function urlsOfIds(
  { query, list }: Sql,
  ids: Uint32Array | readonly number[],
): Promise<[id: number, url: string][]> {
  return query(
    `SELECT u.id, u.url FROM ${list} CROSS JOIN urls u WHERE u.id = CAST(j.value AS bigint)`,
    `[${ids.join()}]`,
  );
}
