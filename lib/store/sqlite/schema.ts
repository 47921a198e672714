/** The letters `crwl`. */
export const APPLICATION_ID = 0x6372776c;

/**
 * Step n takes a file from format n to format n + 1, and a new file runs them all. A released step never changes.
 * The views `pages`, `links`, `waiting` and `ranks` are a promise to users; the tables are not.
 */
export const MIGRATIONS = [
  `
  CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

  CREATE TABLE urls (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    standing TEXT NOT NULL,
    depth INTEGER,
    hops INTEGER,
    is_listed INTEGER NOT NULL,
    is_in INTEGER NOT NULL,
    is_settled INTEGER NOT NULL
  );

  CREATE TABLE seeds (
    position INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    fallback_url TEXT,
    is_named INTEGER NOT NULL,
    has_fallen_back INTEGER NOT NULL DEFAULT 0
  );

  -- A turn is the URL's id, negated to put it first. A row stays until its URL is settled.
  CREATE TABLE queue (host TEXT NOT NULL, turn INTEGER NOT NULL, PRIMARY KEY (host, turn)) WITHOUT ROWID;
  CREATE TABLE revisits (host TEXT NOT NULL, turn INTEGER NOT NULL, PRIMARY KEY (host, turn)) WITHOUT ROWID;
  CREATE TABLE outside (scope_key TEXT NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (scope_key, id)) WITHOUT ROWID;
  CREATE TABLE listings (id INTEGER PRIMARY KEY, modified_at INTEGER, seen_at INTEGER NOT NULL);
  CREATE TABLE feeds (url TEXT PRIMARY KEY) WITHOUT ROWID;

  CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    outcome TEXT NOT NULL,
    status INTEGER,
    reason TEXT,
    redirect_id INTEGER,
    is_in_loop INTEGER NOT NULL DEFAULT 0,
    fetched_at INTEGER NOT NULL,
    interval_ms INTEGER NOT NULL,
    failing_since INTEGER,
    detail TEXT,
    latency_ms REAL,
    content_hash BLOB,
    etag TEXT,
    last_modified TEXT,
    title TEXT NOT NULL,
    -- JSON lists that run in step: the ids of the targets, and each one's text, or its text and rel.
    targets TEXT NOT NULL,
    anchors TEXT NOT NULL
  );

  CREATE TABLE checks (
    id INTEGER PRIMARY KEY,
    outcome TEXT NOT NULL,
    status INTEGER,
    reason TEXT,
    redirect_to TEXT,
    fetched_at INTEGER NOT NULL
  );

  CREATE TABLE bodies (id INTEGER PRIMARY KEY, content_type TEXT NOT NULL, gzip BLOB NOT NULL);

  -- The search index holds folded terms only. A query reads every match's row of indexed, so that is kept narrow.
  CREATE VIRTUAL TABLE search USING fts5(title, text, anchors, tokenize = 'ascii', content = '', contentless_delete = 1);
  CREATE TABLE indexed (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL,
    relative_rank REAL NOT NULL,
    hash TEXT NOT NULL,
    signature TEXT NOT NULL
  );
  CREATE TABLE texts (id INTEGER PRIMARY KEY, title TEXT NOT NULL, text TEXT NOT NULL);

  -- The pages as they were when a recrawl began. It is empty between recrawls.
  CREATE TABLE pages_before (id INTEGER PRIMARY KEY, content_hash BLOB);

  CREATE VIEW crawled AS
    SELECT r.*, u.url, u.depth, t.url AS redirect_to,
      r.is_in_loop OR coalesce(t.hops > (SELECT CAST(value AS INTEGER) FROM meta WHERE key = 'maxRedirects'), 0) AS is_endless
    FROM results r JOIN urls u ON u.id = r.id LEFT JOIN urls t ON t.id = r.redirect_id
    WHERE u.is_in;

  CREATE VIEW pages AS
    SELECT url, iif(is_endless, 'failed', outcome) AS outcome, status, iif(is_endless, 'redirect-loop', reason) AS reason,
      depth, title, redirect_to, strftime('%Y-%m-%dT%H:%M:%SZ', fetched_at / 1000, 'unixepoch') AS fetched_at,
      latency_ms, nullif(lower(hex(content_hash)), '') AS content_hash, etag, last_modified
    FROM crawled
    UNION ALL
    SELECT url, outcome, status, reason, depth, '', redirect_to,
      strftime('%Y-%m-%dT%H:%M:%SZ', fetched_at / 1000, 'unixepoch'), NULL, NULL, NULL, NULL
    FROM checks JOIN urls USING (id) WHERE standing = 'outside' AND hops IS NOT NULL;

  CREATE VIEW links AS
    SELECT c.url AS source, t.url AS target,
      iif(a.type = 'array', json_extract(a.value, '$[0]'), a.value) AS text,
      iif(a.type = 'array', json_extract(a.value, '$[1]'), '') AS rel
    FROM crawled c, json_each(c.anchors) a JOIN urls t ON t.id = json_extract(c.targets, '$[' || a.key || ']');

  CREATE VIEW waiting AS SELECT url, depth FROM queue JOIN urls ON id = abs(turn);
  `,
  `
  ALTER TABLE urls ADD COLUMN priority REAL NOT NULL DEFAULT 0;
  DROP VIEW waiting;
  ALTER TABLE queue RENAME TO old_queue;
  ALTER TABLE revisits RENAME TO old_revisits;
  CREATE TABLE queue (
    host TEXT NOT NULL, priority REAL NOT NULL, turn INTEGER NOT NULL, PRIMARY KEY (host, priority DESC, turn)
  ) WITHOUT ROWID;
  CREATE TABLE revisits (
    host TEXT NOT NULL, priority REAL NOT NULL, turn INTEGER NOT NULL, PRIMARY KEY (host, priority DESC, turn)
  ) WITHOUT ROWID;
  INSERT INTO queue SELECT host, 0, turn FROM old_queue;
  INSERT INTO revisits SELECT host, 0, turn FROM old_revisits;
  DROP TABLE old_queue;
  DROP TABLE old_revisits;
  CREATE VIEW waiting AS SELECT url, depth FROM queue JOIN urls ON id = abs(turn);
  `,
  `
  -- The URLs whose comparable form is another than their own.
  CREATE TABLE spellings (comparable TEXT PRIMARY KEY, id INTEGER NOT NULL) WITHOUT ROWID;
  `,
  `
  CREATE TABLE facts (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
  -- The pages that no reader has finished with, and as JSON what they had beyond their results.
  CREATE TABLE unread (id INTEGER PRIMARY KEY, worker INTEGER NOT NULL, fields TEXT NOT NULL);
  `,
  `
  -- The assets, style sheets and sitemaps that an audit has asked for.
  CREATE TABLE resources (key TEXT PRIMARY KEY, json TEXT NOT NULL);
  `,
  `
  -- The scores of the last run that ended.
  CREATE TABLE page_scores (id INTEGER PRIMARY KEY, pagerank REAL NOT NULL);
  -- A user may have put a table of that name in the file, which must not keep it from opening.
  CREATE VIEW IF NOT EXISTS ranks AS SELECT url, pagerank FROM page_scores JOIN urls USING (id);
  `,
  `
  -- A hash of the main content, in a crawl that compares it.
  ALTER TABLE results ADD COLUMN content_digest TEXT;
  ALTER TABLE pages_before ADD COLUMN content_digest TEXT;
  ALTER TABLE pages_before ADD COLUMN title TEXT;
  -- The last change of each page that a recrawl's reader may have seen. It is empty between recrawls.
  CREATE TABLE announced (id INTEGER PRIMARY KEY, change TEXT NOT NULL, version TEXT NOT NULL, is_read INTEGER NOT NULL);
  `,
  `
  -- The answers of a recrawl that differ from the stored results, until their round is judged.
  CREATE TABLE staged (
    id INTEGER PRIMARY KEY,
    outcome TEXT NOT NULL,
    status INTEGER,
    reason TEXT,
    redirect_id INTEGER,
    fetched_at INTEGER NOT NULL,
    interval_ms INTEGER NOT NULL,
    detail TEXT,
    latency_ms REAL,
    content_hash BLOB,
    etag TEXT,
    last_modified TEXT,
    title TEXT NOT NULL,
    targets TEXT NOT NULL,
    anchors TEXT NOT NULL,
    content_digest TEXT,
    facts TEXT,
    content_type TEXT,
    gzip BLOB
  );
  -- A recrawl has yet to ask for it again. Until then it stands.
  ALTER TABLE resources ADD COLUMN is_due INTEGER NOT NULL DEFAULT 0;

  -- Whether only actions, or only pages without new content, link to it.
  ALTER TABLE urls ADD COLUMN suspicion TEXT;
  CREATE INDEX suspects ON urls (suspicion) WHERE suspicion IS NOT NULL;
  CREATE TABLE trap_notes (host TEXT PRIMARY KEY, json TEXT NOT NULL);
  -- Node 24 escapes a caret in a path and Node 20 does not, so the comparable form has it unescaped from here on.
  UPDATE OR IGNORE spellings SET comparable = replace(comparable, '%5E', '^') WHERE instr(comparable, '%5E');
  INSERT OR IGNORE INTO spellings
    SELECT replace(url, '%5E', '^'), id FROM urls WHERE instr(url, '%5E') AND id NOT IN (SELECT id FROM spellings);
  `,
  `
  -- The main content of kept pages, as JSON, and what it was made from.
  CREATE TABLE contents (id INTEGER PRIMARY KEY, content_hash BLOB NOT NULL, recipe TEXT NOT NULL, json TEXT NOT NULL);
  -- The pieces of the indexed pages that answer questions, and which stems each has.
  CREATE TABLE sections (id INTEGER PRIMARY KEY, url TEXT NOT NULL, headings TEXT NOT NULL, text TEXT NOT NULL);
  CREATE VIRTUAL TABLE section_stems USING fts5(stems, tokenize = 'ascii', content = '', contentless_delete = 1, detail = none);
  `,
];

export const FORMAT_VERSION = MIGRATIONS.length;
/** Later steps changed only what a crawl needs, so a file from this format on is read as it is. */
export const OLDEST_READABLE = 1;
