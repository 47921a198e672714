import { type PackedLinks, unpackAnchors, unpackLinks } from '../../core/anchors.js';
import { slices } from '../../core/collections/lists.js';
import { type FactName, keptOf, type StoredFacts } from '../../core/facts/names.js';
import { PAGE_DETAILS } from '../../core/http/evidence.js';
import type { Outcome } from '../../core/http/messages.js';
import { barePage, type Link, type Page, withEmptyFacts } from '../../core/records.js';
import { inLoop } from '../admission.js';
import type { Resource } from '../resource.js';
import type { EndingCount, PageFigures, Row, Standing, StoredResults, StoredSeed, Target } from '../store.js';
import type { Terms } from '../stored-options.js';
import { UNCHECKED } from './earlier-runs.js';
import { urlsOfIds } from './link-rows.js';
import { readDueResourceKeys, readResources } from './resources.js';
import { paged, type Sql, type Truth } from './sql.js';
import { type TargetCells, targetOf } from './url-row.js';

const FINAL_CHECKS = "checks c CROSS JOIN urls u WHERE u.id = c.id AND standing = 'outside' AND hops IS NOT NULL";

type RowCells = [
  string,
  Outcome,
  number | null,
  string | null,
  number | null,
  string | null,
  string,
  Truth,
  detail?: string | null,
];
export type SeedCells = [position: number, url: string, fallbackUrl: string | null, isNamed: Truth, fell: Truth];

export interface Place {
  standing: Standing;
  depth: number | null;
  hops: number;
  isIn: boolean;
  detail: string | null;
  hasFallenBack: boolean;
}

function rowOf([url, outcome, status, reason, depth, redirectTo, title, isEndless, detail]: RowCells): Row {
  const row = {
    url,
    outcome,
    status,
    reason,
    depth,
    redirectTo,
    title,
    ...((reason === 'robots' || PAGE_DETAILS.has(detail)) && detail && { detail }),
  };
  return isEndless ? inLoop(row) : row;
}

export function seedOf([, url, fallbackUrl, isNamed, fell]: SeedCells): StoredSeed {
  return { url, fallbackUrl, isNamed: Boolean(isNamed), hasFallenBack: Boolean(fell) };
}

/** What can be read from a state, with or without a crawl running on it. */
export class StateReader implements StoredResults {
  readonly sql: Sql;
  readonly storedFacts: FactName[];
  readonly isAudited: boolean;

  constructor(sql: Sql, { options, facts }: Terms) {
    this.storedFacts = facts;
    this.isAudited = options.audit ?? false;
    this.sql = sql;
  }

  close(): Promise<void> {
    return this.sql.close();
  }

  async *seeds(): AsyncIterable<StoredSeed[]> {
    const statement = 'SELECT * FROM seeds WHERE position > $1 ORDER BY position LIMIT 1024';
    for await (const rows of paged<SeedCells>(this.sql.query, statement)) yield rows.map(seedOf);
  }

  async rows(urls: readonly string[]): Promise<Row[]> {
    const columns = 'c.url, outcome, status, reason, c.depth, redirect_to, title, is_endless, detail';
    return (await this.#crawled<RowCells>(columns, urls)).map(rowOf);
  }

  async *otherRows(): AsyncIterable<Row[]> {
    // Scanning the results and sorting the few that match beats walking the index of all URLs.
    const others = await this.sql.query<[string]>(
      "SELECT url FROM results r CROSS JOIN urls u WHERE u.id = r.id AND outcome != 'ok' AND is_in",
    );
    const checked = await this.sql.query<RowCells>(
      `SELECT url, outcome, status, reason, depth, redirect_to, '', FALSE FROM ${FINAL_CHECKS}`,
    );
    const checks = new Map(checked.map((cells) => [cells[0], rowOf(cells)]));
    for (const urls of slices([...others.flat(), ...checks.keys()].sort(), 1024)) {
      const rows = (await this.rows(urls.filter((url) => !checks.has(url)))).reverse();
      yield urls.map((url) => checks.get(url) ?? rows.pop()!);
    }
  }

  async figures(urls: readonly string[]): Promise<PageFigures[]> {
    type Cells = [string, number | null, Uint8Array | null, number | null, number | null, string | null];
    const rows = await this.#crawled<Cells>('title, c.depth, content_hash, latency_ms, status, detail', urls);
    return rows.map(([title, depth, hash, latencyMs, status, detail]) => ({
      title,
      depth,
      hash: hexOf(hash),
      latencyMs,
      status,
      detail: detail ?? undefined,
    }));
  }

  /** Where a URL stands with the rules; undefined if nothing leads to it. */
  async placeOf(url: string): Promise<Place | undefined> {
    const [row] = await this.sql.query<[Standing, number | null, number, Truth, string | null, Truth]>(
      `SELECT standing, depth, hops, is_in, detail, (SELECT has_fallen_back FROM seeds WHERE url = $1)
        FROM urls LEFT JOIN results USING (id) WHERE url = $1 AND (hops IS NOT NULL OR is_in)`,
      url,
    );
    if (!row) return undefined;
    const [standing, depth, hops, isIn, detail, fell] = row;
    return { standing, depth, hops, isIn: Boolean(isIn), detail, hasFallenBack: Boolean(fell) };
  }

  /** Of the URLs that only their depth has kept out. */
  async countDeeperThan(depth: number): Promise<number> {
    const statement = "SELECT count(*) FROM urls WHERE standing = 'admitted' AND NOT is_in AND depth > $1";
    return (await this.sql.query<[number]>(statement, depth))[0]![0];
  }

  async endings(): Promise<EndingCount[]> {
    type Cells = [Outcome, number | null, string | null, string | null, isEndless: Truth, isCheck: Truth, number];
    const rows = await this.sql.query<Cells>(`
      SELECT outcome, status, reason, detail, is_endless, FALSE, count(*) FROM crawled GROUP BY 1, 2, 3, 4, 5 UNION ALL
      SELECT outcome, status, reason, NULL, FALSE, TRUE, count(*) FROM ${FINAL_CHECKS} GROUP BY 1, 2, 3`);
    return rows.map(([outcome, status, reason, detail, isEndless, isCheck, count]) => {
      const ending = { outcome, status, reason, detail, isCheck: Boolean(isCheck), count };
      return isEndless ? inLoop(ending) : ending;
    });
  }

  async unchecked(): Promise<Target[]> {
    return (await this.sql.query<TargetCells>(`SELECT url, depth, suspicion FROM ${UNCHECKED}`)).map(targetOf);
  }

  async actions(): Promise<Target[]> {
    const statement = `SELECT url, depth, suspicion FROM urls
      WHERE suspicion = 'action' AND standing = 'admitted' AND hops IS NOT NULL AND NOT is_settled AND NOT is_in`;
    return (await this.sql.query<TargetCells>(statement)).map(targetOf);
  }

  trapNotes(): Promise<[host: string, json: string][]> {
    return this.sql.query('SELECT host, json FROM trap_notes');
  }

  async saveTrapNote(host: string, json: string): Promise<void> {
    await this.sql.query(
      'INSERT INTO trap_notes VALUES ($1, $2) ON CONFLICT (host) DO UPDATE SET json = excluded.json',
      host,
      json,
    );
  }

  async recentPages(): Promise<string[]> {
    return (
      await this.sql.query<[string]>("SELECT url FROM crawled WHERE outcome = 'ok' ORDER BY id DESC LIMIT 4")
    ).flat();
  }

  async waitingCount(): Promise<number> {
    return (await this.sql.query<[number]>('SELECT count(*) FROM queue'))[0]![0];
  }

  async links(urls: readonly string[]): Promise<Link[][]> {
    const packed = await this.packedLinks(urls);
    return packed.pages.map((page) => unpackLinks(packed.urls, page));
  }

  async packedLinks(urls: readonly string[]): Promise<PackedLinks> {
    const rows = await this.#crawled<[string, string]>('targets, anchors', urls);
    const targets = rows.map(([ids]) => JSON.parse(ids) as number[]);
    const urlOf = new Map(await urlsOfIds(this.sql, [...new Set(targets.flat())]));
    return { urls: urlOf, pages: rows.map(([, anchors], page) => [targets[page]!, anchors]) };
  }

  /** The anchor text of each link of these pages. */
  async anchorTexts(urls: readonly string[]): Promise<string[][]> {
    const rows = await this.#crawled<[string]>('anchors', urls);
    return rows.map(([anchors]) => unpackAnchors(anchors).map(({ text }) => text));
  }

  /** Every stored page, whole, in the order in which its URL was found. */
  async *pages(batchSize = 256): AsyncGenerator<Page[]> {
    const statement = `SELECT id, url FROM crawled WHERE id > $1 ORDER BY id LIMIT ${batchSize}`;
    for await (const batch of paged<[number, string]>(this.sql.query, statement)) {
      yield [...(await this.pagesAt(batch.map(([, url]) => url))).values()];
    }
  }

  /** Those of the URLs that are stored, whole. */
  async pagesAt(wanted: readonly string[]): Promise<Map<string, Page>> {
    const rows = await this.rows(wanted);
    const urls = rows.map(({ url }) => url);
    const [links, facts] = [await this.links(urls), await this.facts(urls)];
    return new Map(
      rows.map((row, at) => [
        row.url,
        { ...barePage(row, row), title: row.title, links: links[at]!, ...keptOf(facts[at]!, this.storedFacts) },
      ]),
    );
  }

  async facts(urls: readonly string[]): Promise<StoredFacts[]> {
    // An older format, which is read as it is, has no such table.
    if (this.storedFacts.length === 0) return urls.map(() => ({}));
    const rows = await this.#crawled<[string | null]>('(SELECT json FROM facts WHERE id = c.id)', urls);
    return rows.map(([json]) => withEmptyFacts(JSON.parse(json ?? '{}') as StoredFacts, this.storedFacts));
  }

  async pageUrls(): Promise<string[]> {
    return (await this.sql.query<[string]>("SELECT url FROM crawled WHERE outcome = 'ok'")).flat();
  }

  async resources(): Promise<Resource[]> {
    return this.isAudited ? readResources(this.sql) : [];
  }

  dueResourceKeys(): Promise<Set<string>> {
    return readDueResourceKeys(this.sql);
  }

  async lastCheckOf(url: string): Promise<Row | undefined> {
    const statement = `SELECT url, outcome, status, reason, depth, redirect_to, '', FALSE FROM ${FINAL_CHECKS} AND url = $1`;
    return (await this.sql.query<RowCells>(statement, url)).map(rowOf)[0];
  }

  /** Those of the URLs that the crawl once had, and that a recrawl found nothing leading to. */
  async unlinkedAmong(urls: readonly string[]): Promise<string[]> {
    const statement = `SELECT u.url FROM ${this.sql.list} CROSS JOIN urls u WHERE u.url = j.value AND hops IS NULL AND NOT is_in`;
    return (await this.sql.query<[string]>(statement, JSON.stringify(urls))).flat();
  }

  /** Columns of the view `crawled`, in the order of the URLs. */
  #crawled<Cells extends unknown[]>(columns: string, urls: readonly string[]): Promise<Cells[]> {
    return this.sql.query<Cells>(
      `SELECT ${columns} FROM ${this.sql.list} CROSS JOIN urls u CROSS JOIN crawled c
        WHERE u.url = j.value AND c.id = u.id ORDER BY j.key`,
      JSON.stringify(urls),
    );
  }
}

export function hexOf(hash: Uint8Array | null): string {
  return hash ? Buffer.from(hash).toString('hex').toUpperCase() : '';
}
