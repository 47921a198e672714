import { barePage, type Link, type Outcome, type Page } from '../../records.js';
import type { Facts, Standing, Row, StoredResults, StoredSeed } from '../store.js';
import type { Database } from './database.js';

type PageRow = [string, Outcome, number | null, string | null, number | null, string | null, string];
const ROW_COLUMNS = 'url, outcome, status, reason, depth, redirect_to, title';

export type StoredAnchor = string | [text: string, rel: string];

interface Place {
  standing: Standing;
  depth: number | null;
  hops: number;
  isIn: boolean;
  detail: string | null;
  hasFallenBack: boolean;
}

function rowOf([url, outcome, status, reason, depth, redirectTo, title]: PageRow): Row {
  return { url, outcome, status, reason, depth, redirectTo, title };
}

/** What can be read from a state, with or without a crawl running on it. */
export class StateReader implements StoredResults {
  readonly db: Database;
  readonly close: () => void;

  constructor({ db, close }: { db: Database; close: () => void }) {
    this.db = db;
    this.close = close;
  }

  async *seeds(): AsyncIterable<StoredSeed[]> {
    const sql = 'SELECT * FROM seeds WHERE position > ? ORDER BY position LIMIT 1024';
    for (const rows of this.db.paged<[number, string, string | null, number, number]>(sql, 0)) {
      yield rows.map(([, url, fallbackUrl, named, fell]) => ({
        url,
        fallbackUrl,
        isNamed: !!named,
        hasFallenBack: !!fell,
      }));
    }
  }

  async rows(urls: readonly string[]): Promise<Row[]> {
    return urls.map((url) => this.rowAt(url));
  }

  rowAt(url: string): Row {
    return rowOf(this.db.get<PageRow>(`SELECT ${ROW_COLUMNS} FROM pages WHERE url = ?`, url)!);
  }

  async *otherRows(): AsyncIterable<Row[]> {
    // Scanning the results and sorting the few that match beats walking the index of all URLs.
    const sql = `SELECT url FROM results CROSS JOIN urls USING (id) WHERE outcome != 'ok' AND is_in
      UNION ALL SELECT url FROM checks CROSS JOIN urls USING (id) WHERE standing = 'outside' AND hops IS NOT NULL`;
    const urls = this.db.all<[string]>(sql).flat().sort();
    for (let start = 0; start < urls.length; start += 1024) {
      yield urls.slice(start, start + 1024).map((url) => this.rowAt(url));
    }
  }

  async facts(urls: readonly string[]): Promise<Facts[]> {
    const sql = `SELECT title, depth, hex(content_hash), latency_ms
      FROM json_each(?) j CROSS JOIN urls ON url = j.value CROSS JOIN results ON results.id = urls.id ORDER BY j.key`;
    const rows = this.db.all<[string, number | null, string, number | null]>(sql, JSON.stringify(urls));
    return rows.map(([title, depth, hash, latencyMs]) => ({ title, depth, hash, latencyMs }));
  }

  /** Where a URL stands with the rules; undefined if nothing leads to it. */
  placeOf(url: string): Place | undefined {
    const sql = `SELECT standing, depth, hops, is_in, detail, (SELECT has_fallen_back FROM seeds WHERE url = ?1)
      FROM urls LEFT JOIN results USING (id) WHERE url = ?1 AND (hops IS NOT NULL OR is_in)`;
    const row = this.db.get<[Standing, number | null, number, number, string | null, number | null]>(sql, url);
    return (
      row && { standing: row[0], depth: row[1], hops: row[2], isIn: !!row[3], detail: row[4], hasFallenBack: !!row[5] }
    );
  }

  progress(): { pages: number; waiting: number; failed: number } {
    const sql = `SELECT total(outcome = 'ok'), total(outcome = 'failed'), (SELECT count(*) FROM queue) FROM results`;
    const [pages, failed, waiting] = this.db.get<[number, number, number]>(sql)!;
    return { pages, waiting, failed };
  }

  async pagesByStatus(): Promise<[number, number][]> {
    return this.db.all("SELECT status, count(*) FROM crawled WHERE outcome = 'ok' GROUP BY status");
  }

  async links(urls: readonly string[]): Promise<Link[][]> {
    return urls.map((url) => this.linksAt(url));
  }

  linksAt(url: string): Link[] {
    const [targets, anchors] = this.db.get<[string, string]>(
      'SELECT targets, anchors FROM crawled WHERE url = ?',
      url,
    )!;
    const sql = 'SELECT url FROM json_each(?) j CROSS JOIN urls ON urls.id = j.value ORDER BY j.key';
    const labels = JSON.parse(anchors) as StoredAnchor[];
    return this.db.all<[string]>(sql, targets).map(([target], at) => {
      const [text, rel = ''] = [labels[at]!].flat();
      return { url: target, text: text!, rel };
    });
  }

  /** Every stored page, whole, in the order in which its URL was found. */
  *pages(): Generator<Page> {
    for (const rows of this.db.paged<[number, string]>(
      'SELECT id, url FROM crawled WHERE id > ? ORDER BY id LIMIT 256',
      0,
    )) {
      for (const [, url] of rows) {
        const row = this.rowAt(url);
        yield { ...barePage(row, row), title: row.title, links: this.linksAt(url) };
      }
    }
  }

  /** What `linkGraph` needs of each page. It holds all URLs in memory, as the graph will anyway, and is much quicker. */
  *outlines(): Generator<Pick<Page, 'url' | 'outcome' | 'redirectTo' | 'links'>> {
    const urls = [''];
    for (const rows of this.db.paged<[number, string]>(
      'SELECT id, url FROM urls WHERE id > ? ORDER BY id LIMIT 4096',
      0,
    )) {
      for (const [id, url] of rows) urls[id] = url;
    }
    const sql = 'SELECT id, outcome, redirect_id, targets FROM crawled WHERE id > ? ORDER BY id LIMIT 1024';
    for (const rows of this.db.paged<[number, Outcome, number | null, string]>(sql, 0)) {
      for (const [id, outcome, redirectId, targets] of rows) {
        const links = (JSON.parse(targets) as number[]).map((target) => ({ url: urls[target]! }));
        yield { url: urls[id]!, outcome, redirectTo: redirectId === null ? null : urls[redirectId]!, links };
      }
    }
  }
}
