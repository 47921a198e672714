/** The letters `crwl`: the first half of each advisory lock's key. */
export const LOCK_CLASS = 0x6372776c;

/**
 * Step n takes a schema from format n to format n + 1, and a new one runs them all. A released step never changes.
 * The views `pages`, `links`, `waiting` and `ranks` are a promise to users; the tables are not.
 *
 * Times are milliseconds since 1970. A B-tree refuses long keys, so URLs are indexed by hash, and hosts by `keyOf`.
 */
export const MIGRATIONS = [
  `
  CREATE TABLE crawlrank_format (version integer NOT NULL);
  INSERT INTO crawlrank_format VALUES (0);

  CREATE FUNCTION now_ms() RETURNS bigint LANGUAGE sql
    AS 'SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint';

  CREATE TABLE meta (key text PRIMARY KEY, value text NOT NULL);

  CREATE TABLE totals (steps bigint, last_id bigint, pages bigint, failed bigint, done bigint, waiting bigint);
  INSERT INTO totals VALUES (0, 0, 0, 0, 0, 0);

  CREATE TABLE workers (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    is_alone boolean NOT NULL,
    renewed_at bigint NOT NULL,
    expires_at bigint NOT NULL,
    delay_ms bigint NOT NULL,
    is_busy boolean NOT NULL DEFAULT true,
    takes_domains boolean NOT NULL DEFAULT true,
    load integer NOT NULL DEFAULT 0,
    allowance bigint NOT NULL DEFAULT 0,
    last_step bigint NOT NULL DEFAULT 0,
    -- The sitemaps and feeds behind the results from this time on may not have been read.
    unread_since bigint
  );

  -- Steps write the hosts, and workers their leases, so neither waits for the other's rows.
  CREATE TABLE hosts (
    turn bigint GENERATED ALWAYS AS IDENTITY,
    key text COLLATE "C" PRIMARY KEY,
    name text NOT NULL,
    domain text COLLATE "C" NOT NULL,
    waiting bigint NOT NULL,
    pages bigint NOT NULL,
    -- URLs wait, and the domain's budget is not spent.
    has_work boolean NOT NULL,
    -- That of its best URL.
    priority double precision NOT NULL DEFAULT 0
  ) WITH (fillfactor = 70);
  CREATE INDEX ON hosts (domain);
  CREATE INDEX ON hosts (priority DESC, turn) WHERE has_work;

  CREATE TABLE leases (
    domain text COLLATE "C" PRIMARY KEY,
    name text NOT NULL,
    worker bigint REFERENCES workers,
    wanted_by bigint REFERENCES workers ON DELETE SET NULL,
    free_at bigint NOT NULL DEFAULT 0,
    gap_ms bigint NOT NULL DEFAULT 0,
    given_up jsonb NOT NULL DEFAULT '{}'
  );
  CREATE INDEX ON leases (worker) WHERE worker IS NOT NULL;
  CREATE INDEX ON leases (wanted_by) WHERE wanted_by IS NOT NULL;

  CREATE TABLE urls (
    id bigint PRIMARY KEY,
    priority double precision NOT NULL,
    depth integer,
    hops integer,
    is_listed boolean NOT NULL,
    is_in boolean NOT NULL,
    is_settled boolean NOT NULL,
    standing text NOT NULL,
    url text COLLATE "C" NOT NULL,
    EXCLUDE USING hash (url WITH =)
  ) WITH (fillfactor = 85);

  CREATE TABLE seeds (
    position bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    url text COLLATE "C" NOT NULL,
    fallback_url text COLLATE "C",
    is_named boolean NOT NULL,
    has_fallen_back boolean NOT NULL DEFAULT false,
    EXCLUDE USING hash (url WITH =)
  );
  -- Where seeds' redirects ended outside the scope. With the seeds, this is how every worker learns the scope.
  CREATE TABLE landings (position bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY, url text NOT NULL);

  -- A turn is the URL's id, negated to put it first. A row stays until its URL is settled.
  CREATE TABLE queue (id bigint PRIMARY KEY, priority double precision NOT NULL, turn bigint NOT NULL, host text COLLATE "C" NOT NULL);
  CREATE INDEX ON queue (host, priority DESC, turn);
  CREATE TABLE revisits (LIKE queue INCLUDING ALL);
  CREATE TABLE outside (id bigint NOT NULL, scope_key text COLLATE "C" NOT NULL, PRIMARY KEY (scope_key, id));
  CREATE TABLE listings (id bigint PRIMARY KEY, modified_at bigint, seen_at bigint NOT NULL);
  CREATE TABLE feeds (found_at bigint NOT NULL, url text COLLATE "C" NOT NULL, EXCLUDE USING hash (url WITH =));

  CREATE TABLE results (
    id bigint PRIMARY KEY,
    redirect_id bigint,
    fetched_at bigint NOT NULL,
    interval_ms bigint NOT NULL,
    failing_since bigint,
    latency_ms double precision,
    status integer,
    is_in_loop boolean NOT NULL,
    outcome text NOT NULL,
    reason text,
    detail text,
    content_hash bytea,
    etag text,
    last_modified text,
    title text NOT NULL,
    -- JSON lists that run in step: the ids of the targets, and each one's text, or its text and rel.
    targets text NOT NULL,
    anchors text NOT NULL
  );

  CREATE TABLE due_checks (id bigint PRIMARY KEY, turn bigint NOT NULL, worker bigint REFERENCES workers ON DELETE SET NULL);
  CREATE INDEX ON due_checks (worker, turn);
  CREATE TABLE checks (
    id bigint PRIMARY KEY,
    outcome text NOT NULL,
    status integer,
    reason text,
    redirect_to text COLLATE "C",
    fetched_at bigint NOT NULL
  );

  CREATE TABLE bodies (id bigint PRIMARY KEY, content_type text NOT NULL, gzip bytea NOT NULL);
  ALTER TABLE bodies ALTER gzip SET STORAGE EXTERNAL;

  CREATE TABLE search (id bigint PRIMARY KEY, is_cut boolean NOT NULL, vector tsvector NOT NULL, terms text NOT NULL);
  CREATE INDEX ON search USING gin (vector);
  CREATE TABLE indexed (
    id bigint PRIMARY KEY,
    url text COLLATE "C" NOT NULL,
    relative_rank double precision NOT NULL,
    hash text NOT NULL,
    signature text NOT NULL
  );
  CREATE TABLE texts (id bigint PRIMARY KEY, title text NOT NULL, text text NOT NULL);

  -- The pages as they were when a recrawl began. It is empty between recrawls.
  CREATE TABLE pages_before (id bigint PRIMARY KEY, content_hash bytea);

  CREATE VIEW crawled AS
    SELECT r.*, u.url, u.depth, t.url AS redirect_to,
      r.is_in_loop OR coalesce(t.hops > (SELECT value::integer FROM meta WHERE key = 'maxRedirects'), false) AS is_endless
    FROM results r JOIN urls u ON u.id = r.id LEFT JOIN urls t ON t.id = r.redirect_id
    WHERE u.is_in;

  CREATE VIEW pages AS
    SELECT url, CASE WHEN is_endless THEN 'failed' ELSE outcome END AS outcome, status,
      CASE WHEN is_endless THEN 'redirect-loop' ELSE reason END AS reason, depth, title, redirect_to,
      to_timestamp(fetched_at / 1000) AS fetched_at, latency_ms, encode(content_hash, 'hex') AS content_hash, etag, last_modified
    FROM crawled
    UNION ALL
    SELECT url, outcome, status, reason, depth, '', redirect_to, to_timestamp(fetched_at / 1000), NULL, NULL, NULL, NULL
    FROM checks JOIN urls USING (id) WHERE standing = 'outside' AND hops IS NOT NULL;

  CREATE VIEW links AS
    SELECT c.url AS source, t.url AS target, coalesce(anchor ->> 0, anchor #>> '{}') AS text, coalesce(anchor ->> 1, '') AS rel
    FROM crawled c,
      ROWS FROM (json_array_elements_text(c.targets::json), json_array_elements(c.anchors::json)) link (id, anchor)
      JOIN urls t ON t.id = link.id::bigint;

  CREATE VIEW waiting AS SELECT url, depth FROM queue JOIN urls USING (id);
  `,
  `
  -- The URLs whose comparable form is another than their own.
  CREATE TABLE spellings (id bigint NOT NULL, comparable text COLLATE "C" NOT NULL);
  CREATE INDEX ON spellings USING hash (comparable);

  -- A page that the host has served, to ask for when it seems to be away.
  ALTER TABLE hosts ADD COLUMN page_id bigint;
  UPDATE hosts SET page_id = c.id
    FROM (SELECT split_part(url, '/', 3) AS host, max(id) AS id FROM crawled WHERE outcome = 'ok' GROUP BY 1) c
    WHERE key = c.host;
  `,
  `
  CREATE TABLE facts (id bigint PRIMARY KEY, json text NOT NULL);
  -- The pages that no reader has finished with, and as JSON what they had beyond their results.
  CREATE TABLE unread (id bigint PRIMARY KEY, worker bigint NOT NULL, fields text NOT NULL);
  `,
  `
  -- The assets, style sheets and sitemaps that an audit has asked for.
  CREATE TABLE resources (key text PRIMARY KEY, json text NOT NULL);
  `,
  `
  -- The scores of the last run that ended.
  CREATE TABLE page_scores (id bigint PRIMARY KEY, pagerank double precision NOT NULL);
  CREATE VIEW ranks AS SELECT url, pagerank FROM page_scores JOIN urls USING (id);
  `,
  `
  -- A hash of the main content, in a crawl that compares it.
  ALTER TABLE results ADD COLUMN content_digest text;
  ALTER TABLE pages_before ADD COLUMN content_digest text;
  ALTER TABLE pages_before ADD COLUMN title text;
  -- The last change of each page that a recrawl's reader may have seen. It is empty between recrawls.
  CREATE TABLE announced (id bigint PRIMARY KEY, change text NOT NULL, version text NOT NULL, is_read boolean NOT NULL);
  `,
  `
  -- The answers of a recrawl that differ from the stored results, until their round is judged.
  CREATE TABLE staged (LIKE results, facts text, content_type text, gzip bytea, PRIMARY KEY (id));
  ALTER TABLE staged ALTER gzip SET STORAGE EXTERNAL;
  -- A recrawl has yet to ask for it again. Until then it stands.
  ALTER TABLE resources ADD COLUMN is_due boolean NOT NULL DEFAULT false;

  -- Whether only actions, or only pages without new content, link to it.
  ALTER TABLE urls ADD COLUMN suspicion text;
  CREATE INDEX suspects ON urls (suspicion) WHERE suspicion IS NOT NULL;
  CREATE TABLE trap_notes (host text COLLATE "C" PRIMARY KEY, json text NOT NULL);
  -- Node 24 escapes a caret in a path and Node 20 does not, so the comparable form has it unescaped from here on.
  UPDATE spellings SET comparable = replace(comparable, '%5E', '^') WHERE strpos(comparable, '%5E') > 0;
  INSERT INTO spellings
    SELECT id, replace(url, '%5E', '^') FROM urls WHERE strpos(url, '%5E') > 0 AND id NOT IN (SELECT id FROM spellings);
  `,
  `
  -- The main content of kept pages, as JSON, and what it was made from.
  CREATE TABLE contents (id bigint PRIMARY KEY, content_hash bytea NOT NULL, recipe text NOT NULL, json text NOT NULL);
  -- The pieces of the indexed pages that answer questions, and which stems each has.
  CREATE TABLE sections (id bigint PRIMARY KEY, url text NOT NULL, headings text NOT NULL, text text NOT NULL);
  CREATE TABLE section_stems (id bigint PRIMARY KEY, stems text[] NOT NULL);
  CREATE INDEX ON section_stems USING gin (stems);
  `,
];

export const FORMAT_VERSION = MIGRATIONS.length;

const TABLES = Array.from(
  MIGRATIONS.join().matchAll(/CREATE TABLE (?!crawlrank_format|totals)(\w+)/g),
  ([, name]) => name,
);

/** Leaves the schema as a new one is, but for its count of steps. A table is emptied before those that it refers to. */
export const CLEAR = `${TABLES.toReversed()
  .map((name) => `DELETE FROM ${name};`)
  .join('')}
  UPDATE totals SET steps = steps + 1, last_id = 0, pages = 0, failed = 0, done = 0, waiting = 0`;
