// What commit 2e3a9db promised. The fixtures were written by that commit, and are never made again.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import test from 'ava';
import * as library from '../../lib/index.js';
import { useCluster } from '../support/postgres.js';
import { cli, ROOT, scratch, start, startCli } from '../support/run.js';
import { serve, until } from '../support/server.js';
import { sql } from '../support/sql.js';
import { askUi } from '../support/views.js';
import { ALL_FILES, SEED, SITE, STALLED } from './site.js';

const fixture = (name) => join(ROOT, 'test/released/fixtures', name);
const unzipped = (name) => gunzipSync(readFileSync(fixture(`${name}.gz`)));
const PROMISES = JSON.parse(readFileSync(fixture('promises.json'), 'utf8'));
const missing = (promised, present) => promised.split(' ').filter((name) => !present.includes(name));
const db = useCluster();

function assertFiles(t, run) {
  t.is(run.status, 0, run.stderr);
  for (const [name, content] of Object.entries(PROMISES.files)) t.is(run.read(name), content, name);
  t.regex(run.read('report.html'), /Broken links/);
}

test('every export is there', (t) => t.deepEqual(missing(PROMISES.exports, Object.keys(library)), []));

test.serial('every command takes its flags, with a value where it took one', async (t) => {
  for (const [command, promised] of Object.entries(PROMISES.flags)) {
    const { stdout } = await cli(t, command === 'crawl' ? ['--help'] : [command, '--help']);
    const flags = [...stdout.matchAll(/^ {2}(?:-h, )?(--[\w-]+)( <)?/gm)].map(
      ([, name, value]) => name + (value ? '=' : ''),
    );
    t.deepEqual(missing(promised, flags), [], command);
  }
});

test.serial('a script type-checks', async (t) => {
  const flags = '--ignoreConfig --noEmit --strict --module nodenext --target es2023 --types node'.split(' ');
  const run = await start(t, 'npx', ['tsc', ...flags, 'test/released/script.ts'], { cwd: ROOT }).done;
  t.is(run.status, 0, run.stdout);
});

test.serial('that script, which skips leases and reads purposes, prints the same', async (t) => {
  const proxy = await serve(t, SITE);
  const run = await start(t, process.execPath, [join(ROOT, 'dist/test/released/script.js'), SEED, proxy.url()]).done;
  t.is(run.stderr, '');
  t.deepEqual(JSON.parse(run.stdout), PROMISES.script);
  t.is(run.read('ranks.csv'), 'node\nb.test\na.test\n');
});

test.serial('a crawl writes the same files, and adds to an old archive', async (t) => {
  const proxy = await serve(t, SITE);
  const archive = readFileSync(fixture('crawl.warc.gz'));
  const args = [SEED, '--proxy', proxy.url(), ...ALL_FILES, '--warc', 'a.warc.gz', '--ndjson'];
  const run = await cli(t, args, { files: { 'a.warc.gz': archive } });
  assertFiles(t, run);
  t.deepEqual(missing(PROMISES.stats, ['lookups', ...Object.keys(JSON.parse(run.read('stats.json')))]), []);
  t.deepEqual(run.stdout.split('\n').sort(), PROMISES.ndjson);
  const grown = readFileSync(join(run.cwd, 'a.warc.gz'));
  t.true(grown.length > archive.length && archive.equals(grown.subarray(0, archive.length)));
});

test.serial('saved pages are read, and serve as a cache', async (t) => {
  const pages = await library.readCache(fixture('saved'), { threads: 1 }).toArray();
  t.deepEqual(pages.map(({ title }) => title).sort(), ['=New, "café"', 'Home', 'Last', 'Slow']);
  const [cwd, proxy] = [scratch(t), await serve(t, SITE)];
  cpSync(fixture('saved'), join(cwd, 'saved'), { recursive: true });
  assertFiles(t, await cli(t, [SEED, '--proxy', proxy.url(), '--cache', 'saved', ...ALL_FILES], { cwd }));
  t.false(proxy.paths().includes(STALLED));
});

/** Each puts a stored crawl in place, and gives its name and a way to query it. */
const KINDS = {
  SQLite(name, cwd) {
    const state = join(cwd, 'crawl.db');
    writeFileSync(state, unzipped(`${name}.db`));
    if (name === 'killed') writeFileSync(`${state}-wal`, unzipped('killed.db-wal'));
    return { state, query: (statement) => sql(state, statement) };
  },
  async PostgreSQL(name) {
    // The killed worker's lease has ended, whatever this machine's clock says.
    await db.cluster.query(`${unzipped(`${name}.sql`)}; UPDATE ${name}.workers SET expires_at = 0`);
    const state = db.cluster.urlOf(name);
    return { state, query: (statement) => db.sql(state, statement) };
  },
};

for (const [kind, restore] of Object.entries(KINDS)) {
  const declare = kind === 'SQLite' ? test.serial : db.dbTest;

  declare(`${kind}: a finished state is read, recrawled and queried`, async (t) => {
    const { state, query } = await restore('finished', scratch(t));
    assertFiles(t, await cli(t, ['export', state, ...ALL_FILES]));
    t.is((await library.readState(state).toArray()).length, 7);
    const proxy = await serve(t, SITE);
    const run = await cli(t, ['recrawl', state, '--all', '--index', '--proxy', proxy.url(), ...ALL_FILES]);
    assertFiles(t, run);
    t.is(run.read('changes.csv'), 'url,change\n');
    t.like(await library.search(state, 'café'), [{ url: 'http://a.test/new' }]);
    const [home] = await query(`SELECT * FROM pages WHERE url = '${SEED}'`);
    const columns =
      'url outcome status reason depth title redirect_to fetched_at latency_ms content_hash etag last_modified';
    t.is(Object.keys(home).join(' '), columns);
    t.like(home, { outcome: 'ok', status: 200, depth: 0, title: 'Home', etag: '"1"' });
    t.deepEqual(await query("SELECT * FROM links WHERE rel != ''"), [
      { source: 'http://a.test/new', target: SEED, text: 'river bank', rel: 'home' },
    ]);
  });

  declare(`${kind}: a killed state resumes where it was`, async (t) => {
    const { state, query } = await restore('killed', scratch(t));
    t.deepEqual(await query('SELECT * FROM waiting'), [{ url: STALLED, depth: 1 }]);
    const proxy = await serve(t, SITE);
    assertFiles(t, await cli(t, ['--state', state, '--proxy', proxy.url(), ...ALL_FILES]));
    t.deepEqual(proxy.paths(), ['http://a.test/last', 'http://a.test/robots.txt', STALLED]);
  });
}

test.serial('the local page has its routes', async (t) => {
  const run = startCli(t, ['ui', KINDS.SQLite('finished', scratch(t)).state]);
  await until(() => run.stdout.includes('\n'));
  const address = new URL(run.stdout);
  const ask = (path, init) => askUi(address, path, init);
  const keysOf = async (...args) => Object.keys(await (await ask(...args)).json());
  const post = { method: 'POST', headers: { 'x-token': address.searchParams.get('token') }, body: '{}' };
  t.regex((await ask('/')).headers.get('content-type'), /^text.html/);
  t.deepEqual(missing('phase version counts state form hasIndex files error', await keysOf('/api/status')), []);
  t.deepEqual(missing('url title verdict chain sources linksIn linksOut', await keysOf(`/api/why?url=${SEED}`)), []);
  const statuses = [await ask('/api/search?q=river'), await ask('/api/start', post), await ask('/api/stop', post)];
  t.deepEqual(
    statuses.map(({ status }) => status),
    [400, 400, 200],
  );
  for (const name of Object.keys(PROMISES.files).filter((name) => name.endsWith('.csv') && name !== 'words.csv'))
    t.is(await (await ask(`/files/${name}`)).text(), PROMISES.files[name]);
});
