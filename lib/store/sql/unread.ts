import { barePage, type Page } from '../../core/records.js';
import type { UnreadPages } from '../store.js';
import type { StateReader } from './reader.js';

function fieldsIn(json: string): Partial<Page> {
  const { body, ...fields } = JSON.parse(json) as { body?: string };
  return body === undefined ? fields : { ...fields, body: Buffer.from(body, 'base64') };
}

/** `worker` gives this process's number. `isOrphan` is the condition on a row that no running worker will emit. */
export function unreadPages(state: StateReader, worker: () => number, isOrphan: string): UnreadPages {
  const { query, list } = state.sql;
  return {
    async add(checks) {
      const statement = `INSERT INTO unread SELECT id, $2, $3 FROM urls WHERE url = $1 ON CONFLICT (id) DO NOTHING`;
      for (const row of checks) await query(statement, row.url, worker(), JSON.stringify(barePage(row, row)));
    },
    async remove(urls) {
      await query(
        `DELETE FROM unread WHERE id IN (SELECT u.id FROM ${list} CROSS JOIN urls u WHERE u.url = j.value)`,
        JSON.stringify(urls),
      );
    },
    async take() {
      const statement = `UPDATE unread SET worker = $1 WHERE ${isOrphan} RETURNING id, (SELECT url FROM urls u WHERE u.id = unread.id), fields`;
      const rows = (await query<[number, string, string]>(statement, worker())).sort(([a], [b]) => a - b);
      const stored = await state.pagesAt(rows.map(([, url]) => url));
      const pages = rows.map(([, url, fields]) => ({ ...stored.get(url), ...fieldsIn(fields) }) as Page);
      // A URL whose result has been forgotten is emitted when it is fetched again.
      return pages.filter(({ url }) => url !== undefined);
    },
  };
}
