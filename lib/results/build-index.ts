import { createHash } from 'node:crypto';
import type { LinkGraph } from '../graph/link-graph.js';
import { type Ranking, rank } from '../graph/page-rank.js';
import { checkOptions } from '../option-rules.js';
import { type CrawlOptions, warn } from '../options.js';
import type { Page } from '../records.js';
import { withoutKeptPages } from '../search/search.js';
import { folded } from '../search/terms.js';
import { lockStateFile } from '../store/open-state.js';
import type { Database } from '../store/sqlite/database.js';
import type { StoredAnchor } from '../store/sqlite/reader.js';
import { countUnkeptPages, KEPT_PAGES, keptText } from './kept-text.js';
import { storedGraph } from './ranked-crawl.js';

export interface IndexFigures {
  /** Pages in the index now. */
  pages: number;
  updated: number;
  removed: number;
}

export type IndexOptions = Pick<CrawlOptions, 'threads' | 'onWarning'>;

/** A transaction takes this much text, or this many pages. A kill loses no more. */
const BATCH_LENGTH = 2 * 2 ** 20;
const BATCH_PAGES = 200;
/** A term that no query can hold, which keeps a phrase from running across two anchors. */
const BETWEEN_ANCHORS = ' ¶ ';

/** Builds or updates the search index of a state from its kept pages. It fetches nothing. */
export async function buildIndex(state: string, options: IndexOptions = {}): Promise<IndexFigures> {
  checkOptions(options);
  const { store, options: completed } = lockStateFile(state, options);
  try {
    const graph = storedGraph(store);
    return await updateIndex(store.db, graph, rank(graph.digraph(), completed), options);
  } finally {
    store.close();
  }
}

/** @internal A page is read again only if its bytes, or the anchors of the links to it, have changed. */
export async function updateIndex(
  db: Database,
  graph: LinkGraph,
  ranking: Ranking,
  options: IndexOptions,
): Promise<IndexFigures> {
  if (!db.get(`SELECT 1 FROM ${KEPT_PAGES}`)) throw withoutKeptPages(db);
  const unkept = countUnkeptPages(db);
  if (unkept > 0) warn(options, `${unkept} pages are left out: ${withoutKeptPages(db).message}`);
  gatherAnchors(db, graph);
  const anchorsOf = (url: string): string =>
    db.all<[string]>('SELECT text FROM anchors WHERE url = ? ORDER BY text', url).flat().join(BETWEEN_ANCHORS);

  const { names } = ranking.graph;
  const stale = new Map<string, { id: number; signature: string; hash: string; relativeRank: number }>();
  const removed = db.transaction(() => {
    const gone = db.all<[number]>(`SELECT id FROM indexed WHERE id NOT IN (SELECT id FROM ${KEPT_PAGES})`);
    for (const [id] of gone) remove(db, id);
    for (const [node, url] of names.entries()) {
      const [id, hash] =
        db.get<[number, string]>(`SELECT id, hex(content_hash) FROM ${KEPT_PAGES} AND url = ?`, url) ?? [];
      if (id === undefined) continue;
      const relativeRank = ranking.scores[node]! * names.length;
      const signature = createHash('sha1')
        .update(hash! + anchorsOf(url))
        .digest('base64');
      const [known] = db.get<[string]>('SELECT signature FROM indexed WHERE id = ?', id) ?? [];
      if (known !== signature) stale.set(url, { id, signature, hash: hash!, relativeRank });
      else db.run('UPDATE indexed SET relative_rank = ?2 WHERE id = ?1 AND relative_rank != ?2', id, relativeRank);
    }
    if (stale.size > 0) db.setMeta('index', 'partial');
    return gone.length;
  });

  const write = (pages: Page[]): void =>
    db.transaction(() => {
      for (const { url, title, text = '' } of pages) {
        const { id, signature, hash, relativeRank } = stale.get(url)!;
        remove(db, id);
        db.run(
          'INSERT INTO search (rowid, title, text, anchors) VALUES (?, ?, ?, ?)',
          id,
          folded(title),
          folded(text),
          anchorsOf(url),
        );
        db.run('INSERT INTO texts VALUES (?, ?, ?)', id, title, text);
        db.run('INSERT INTO indexed VALUES (?, ?, ?, ?, ?)', id, url, relativeRank, hash, signature);
      }
    });
  const batch: Page[] = [];
  let length = 0;
  for await (const page of keptText(
    db,
    Array.from(stale.values(), ({ id }) => id),
    options,
  )) {
    length += page.text?.length ?? 0;
    if (batch.push(page) < BATCH_PAGES && length < BATCH_LENGTH) continue;
    write(batch.splice(0));
    length = 0;
  }
  write(batch);
  db.setMeta('index', 'complete');
  return { pages: db.get<[number]>('SELECT count(*) FROM indexed')![0], updated: stale.size, removed };
}

function remove(db: Database, id: number): void {
  if (db.run('DELETE FROM indexed WHERE id = ?', id) === 0) return;
  db.run('DELETE FROM search WHERE rowid = ?', id);
  db.run('DELETE FROM texts WHERE id = ?', id);
}

/** Lists the distinct anchor texts of the links to each page in a temporary table, since there can be more than fit in memory. */
function gatherAnchors(db: Database, graph: LinkGraph): void {
  db.exec(
    'DROP TABLE IF EXISTS temp.anchors; CREATE TEMP TABLE anchors (url, text, PRIMARY KEY (url, text)) WITHOUT ROWID',
  );
  let source = -1;
  let anchors: StoredAnchor[] = [];
  let at = 0;
  db.transaction(() =>
    // The graph gives each page's links in their stored order, with redirects followed.
    graph.links()((from, to) => {
      if (from !== source) {
        anchors = JSON.parse(
          db.get<[string]>('SELECT anchors FROM crawled WHERE url = ?', graph.urls[from]!)![0],
        ) as StoredAnchor[];
        source = from;
        at = 0;
      }
      const [text] = [anchors[at++]!].flat();
      if (text && to !== from && graph.pages.has(to))
        db.run('INSERT OR IGNORE INTO anchors VALUES (?, ?)', graph.urls[to]!, folded(text));
    }),
  );
}
