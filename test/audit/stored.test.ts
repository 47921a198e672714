import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { useCluster } from '../support/postgres.js';
import { cli, ROOT, scratch } from '../support/run.js';
import { serve } from '../support/server.js';
import { sql } from '../support/sql.js';

const db = useCluster();
const fixture = (name) => readFileSync(join(ROOT, 'test/store/fixtures', name));

async function opensWhole(t, state, cwd) {
  const proxy = await serve(t, {});
  for (const args of [
    ['export', state],
    ['--state', state, '--proxy', proxy.url()],
  ]) {
    const run = await cli(t, [...args, '--out', args[0].replace('--', '')], { cwd });
    // That version had no notices, and no columns after `bytes`.
    const written = (file) => run.read(`${args[0].replace('--', '')}/${file}`);
    t.is(
      written('findings.csv').replace(/^.*?,notice,.*\n/gm, ''),
      String(fixture('format-5.findings.csv')),
      run.stderr,
    );
    t.is(written('facts.csv').replace(/(?:,[^,\n]*){5}$/gm, ''), String(fixture('format-5.facts.csv')));
  }
  t.deepEqual(proxy.log, []);
}

test.serial('an audit in a state of format 5 opens whole, and a resume asks for nothing again', (t) =>
  opensWhole(t, 'crawl.db', scratch(t, { 'crawl.db': fixture('format-5.db') })),
);

db.dbTest('so does one in a schema of format 4', async (t) => {
  await db.cluster.query(String(fixture('postgres-format-4.sql')));
  await opensWhole(t, db.cluster.urlOf('format4'), scratch(t));
});

const RANKS = 'SELECT url, pagerank FROM ranks ORDER BY url';
const SCORES = [
  { url: 'http://a.test/', pagerank: 0.350877 },
  { url: 'http://a.test/b', pagerank: 0.649123 },
];

for (const format of [6, 7, 8, 9]) {
  test.serial(`a state of format ${format} opens whole, with its ranks`, async (t) => {
    const cwd = scratch(t, { 'crawl.db': fixture(`format-${format}.db`) });
    t.deepEqual(sql(join(cwd, 'crawl.db'), RANKS), SCORES);
    await opensWhole(t, 'crawl.db', cwd);
  });

  db.dbTest(`so does a schema of format ${format - 1}`, async (t) => {
    await db.cluster.query(String(fixture(`postgres-format-${format - 1}.sql`)));
    const state = db.cluster.urlOf(`format${format - 1}`);
    t.deepEqual(await db.sql(state, RANKS), SCORES);
    await opensWhole(t, state, scratch(t));
  });
}

test.serial(
  'a state that was audited before it noted where links stand is ranked by content links, with a warning',
  async (t) => {
    const cwd = scratch(t, { 'crawl.db': fixture('format-7.db') });
    const { status, stderr } = await cli(t, ['export', 'crawl.db', '--links', 'content'], { cwd });
    t.is(status, 0);
    t.regex(stderr, /only those that most pages repeat count as the template's/);
  },
);
