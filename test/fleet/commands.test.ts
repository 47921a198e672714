import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { progressLine } from '../../lib/cli/progress.js';
import { Tally } from '../../lib/crawl/finished/stats.js';
import { useCluster } from '../support/postgres.js';
import { BIN, cli, LIBRARY, ROOT, scratch, start, startCli } from '../support/run.js';
import { closedPort, hang, linking, redirect, serve, until } from '../support/server.js';
import { askUi } from '../support/views.js';

const db = useCluster({ needsOwn: true });
const SITE = {
  '/': `<title>Home</title>${linking('/old', '/gone', '/twin')} <a href="http://b.test/" rel=me>river</a>`,
  '/old': redirect('/new'),
  '/new': '<title>New</title>',
  '/twin': '<title>New</title>',
};

db.dbTest('export, why, the views and the page say what they do for a file', async (t) => {
  const site = await serve(t, SITE);
  const [cwd, state] = [scratch(t), db.fresh()];
  const said = await Promise.all(
    ['crawl.db', state].map(async (name, at) => {
      await cli(t, [site.url(), '--state', name, '--index', '--out', 'first'], { cwd });
      const { read } = await cli(t, ['export', name, '--write', 'links,words,broken', '--out', `${at}`], { cwd });
      const whys = await Promise.all(
        [site.url('/new'), 'http://b.test/'].map((url) => cli(t, ['why', name, url], { cwd })),
      );
      const files = ['pages', 'links', 'words', 'broken_links'].map((file) => read(`${at}/${file}.csv`));
      return [...files, ...whys.map(({ stdout }) => stdout)];
    }),
  );
  t.deepEqual(said[1], said[0]);
  t.regex(said[1].at(-1), /outside --scope domain/);
  t.deepEqual(await db.sql(state, "SELECT * FROM links WHERE rel != ''"), [
    { source: site.url(), target: 'http://b.test/', text: 'river', rel: 'me' },
  ]);
  const [, query] = /^(SELECT[^;]*);/m.exec(readFileSync(join(ROOT, 'docs/state.md'), 'utf8'));
  t.like(await db.sql(state, query), [{ target: site.url('/gone'), text: 'link' }]);

  const ui = startCli(t, ['ui', state]);
  await until(() => ui.stdout.endsWith('\n'));
  const get = async (path) => (await askUi(ui.stdout, path)).text();
  t.like(JSON.parse(await get('/api/status')), { phase: 'done', counts: { pages: 3 }, hasIndex: true });
  t.like(JSON.parse(await get('/api/search?q=river')), [{ url: site.url() }]);
  t.is(await get('/files/pages.csv'), said[0][0]);
  t.false(`${await get('/api/status')}${ui.stderr}`.includes(db.cluster.password));
});

db.dbTest('a wrong address, password or privilege gets one line, without the password', async (t) => {
  const { port, password } = db.cluster;
  await db.cluster.query(`CREATE ROLE guest LOGIN PASSWORD '${password}'; CREATE SCHEMA shut; CREATE SCHEMA mine; CREATE TABLE mine.urls ();
    CREATE SCHEMA newer; CREATE TABLE newer.crawlrank_format AS SELECT 99 AS version`);
  const at = `127.0.0.1:${port}/postgres`;
  const cases = [
    [`postgres://crawler:${password}@127.0.0.1:${await closedPort()}/postgres`, /no PostgreSQL server answers/],
    [`postgres://crawler:${password}x@${at}`, /refused the user or the password/],
    [`postgres://crawler@${at}?password=${password}x&schema=a`, /refused the user or the password/],
    [`postgres://crawler@${at}`, /asks for a password/],
    [`postgresql://crawler:${password}@${at}x`, /"postgresx" does not exist/],
    [`postgres://guest:${password}@${at}`, /lacks a privilege: permission denied for database/],
    [`postgres://guest:${password}@${at}?schema=shut`, /lacks a privilege: permission denied for schema shut/],
    [`postgres://crawler:${password}@${at}?schema=mine`, /holds other tables/],
    [`postgres://crawler:${password}@${at}?schema=newer`, /newer crawlrank, in format 99/],
    [`postgres://crawler:${password}@${at}?sslmode=require`, /does not support SSL/],
    [`postgres://crawler:1#${password}@${at}`, /write \/ \? # and %/],
    [`postgres://crawler:a/${password}@${at}`, /write \/ \? # and %/],
    [`mysql://crawler:${password}@${at}`, /starts with postgres/],
    [`host=127.0.0.1 password=${password}`, /starts with postgres/],
    [`postgres:/crawler:${password}@${at}`, /starts with postgres/],
  ];
  const site = await serve(t, {});
  const unused = db.fresh();
  const commands = [
    ...cases.map(([state, message]) => [[site.url(), '--state', state], message]),
    [[unused], /is a state, not a seed/],
    [['export', unused], /holds no crawl/],
    [['--state', unused, '--lease', '1s'], /holds no crawl/],
    [['export', 'crawl.db', '--limit', unused], /unknown option/],
    [[site.url(), '--seeds', unused], /--seeds/],
  ];
  for (const [args, message] of commands) {
    const run = await cli(t, args);
    t.is(run.status, 1);
    t.regex(run.stderr, /^crawlrank: .*\n$/);
    t.regex(run.stderr, message);
    t.false(run.stderr.includes(password), run.stderr);
  }
  t.deepEqual(site.log, []);
});

db.dbTest('the PG variables fill in what the URL leaves out', async (t) => {
  const site = await serve(t, SITE);
  const { port, password } = db.cluster;
  const env = { PGHOST: '127.0.0.1', PGPORT: port, PGUSER: 'crawler', PGPASSWORD: password, PGDATABASE: 'postgres' };
  t.is((await cli(t, [site.url(), '--state', 'postgres://?schema=env'], { env })).status, 0);
  t.is(
    (await cli(t, ['export', 'postgres://crawler@/postgres'], { env: { ...env, PGOPTIONS: '-c search_path=env' } }))
      .status,
    0,
  );
});

for (const format of [1, 2, 3]) {
  db.dbTest(`a schema of format ${format} opens whole, answers a search, and resumes`, async (t) => {
    const fixture = (name) => readFileSync(join(ROOT, 'test/store/fixtures', name), 'utf8');
    await db.cluster.query(fixture(`postgres-format-${format}.sql`));
    const state = db.cluster.urlOf(`format${format}`);
    const run = await cli(t, ['export', state, '--write', 'links']);
    for (const file of ['pages.csv', 'links.csv']) t.is(run.read(file), fixture(`format-1.${file}`));
    t.regex((await cli(t, ['search', state, 'coffee', 'cafe'])).stdout, /^http:..a.test.new\n/);
    t.regex((await cli(t, ['ask', state, 'coffee'])).stderr, /run: crawlrank index/);
    await cli(t, ['index', state]);
    t.regex((await cli(t, ['ask', state, 'any coffee?'])).stdout, /^http:..a.test.new/);
    const proxy = await serve(t, { 'http://a.test/deep': '<title>Deep</title>' });
    const resumed = await cli(t, ['--state', state, '--max-depth', '9', '--proxy', proxy.url()]);
    t.regex(resumed.read('pages.csv'), /a.test\/deep,ok,200,2,Deep/);
  });
}

/** Whether a run of Node had the driver loaded when it ended. */
async function loadsDriver(t, ...args) {
  const probe =
    "process.on('exit', () => console.log(Object.keys(require.cache).some((path) => /node_modules.pg/.test(path))))";
  const run = await start(t, process.execPath, ['--require', './probe.cjs', ...args], { files: { 'probe.cjs': probe } })
    .done;
  t.is(run.status, 0, run.stderr);
  return JSON.parse(run.stdout);
}

db.dbTest('only a crawl on PostgreSQL loads the driver', async (t) => {
  const site = await serve(t, SITE);
  const script = `import('${LIBRARY}').then(({ crawl }) => crawl('${site.url()}').toArray())`;
  const runs = [
    [BIN, site.url()],
    [BIN, site.url(), '--state', 'crawl.db', '--index'],
    ['-e', script],
    [BIN, site.url(), '--state', db.fresh()],
  ];
  t.deepEqual(await Promise.all(runs.map((args) => loadsDriver(t, ...args))), [false, false, false, true]);
});

test('progress shows the whole fleet', (t) => {
  const fleet = { workers: 3, pages: 1200, failed: 4, waiting: 56 };
  const line = progressLine(new Tally(), { queueSize: 1, progress: { pagesBefore: 1000, fleet } });
  t.regex(line(false).line, /^1,200 pages, \S+\/s, 56 queued, 4 failed, 3 workers, /);
});

db.dbTest('a worker gives up on a database that stays away, and loses nothing', async (t) => {
  const routes = { '/': linking('/hang'), '/hang': hang };
  const site = await serve(t, routes);
  const args = [site.url(), '--state', db.fresh(), '--lease', '1s'];
  const run = startCli(t, args);
  await until(() => site.paths().includes('/hang'));
  const stopped = startCli(t, [...args, '--lease', '1h']);
  // The second worker's row outlives it by an hour, and would keep the last run from ending if it said busy.
  await until(async () => (await db.sql(args[2], 'SELECT FROM workers WHERE id = 2 AND NOT is_busy')).length === 1);
  await db.cluster.stop();
  stopped.child.kill('SIGINT');
  t.regex((await stopped.done).stderr, /the database has been away/);
  t.is((await run.done).status, 1);
  t.regex(run.stderr, /\ncrawlrank: postgres:.* the database has been away for \d\ds: .*\n$/);
  await db.cluster.start();
  routes['/hang'] = '';
  t.is((await (await cli(t, args)).rows('pages.csv')).length, 2);
  t.deepEqual(site.paths(), ['/', '/hang', '/hang']);
});
