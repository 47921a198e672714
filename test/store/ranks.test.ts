import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { saveRanks } from '../../lib/crawl/finished/finished-crawl.js';
import { openReader, reading } from '../../lib/store/open-state.js';
import { cli, ROOT, scratch, startCli } from '../support/run.js';
import { hang, linking, serve, until } from '../support/server.js';
import { sql } from '../support/sql.js';
import { stateKinds } from '../support/states.js';

const RANKS = 'SELECT url, pagerank FROM ranks ORDER BY pagerank DESC, url';
const SITE = { '/': linking('/a', '/b?q=\\é', '/missing'), '/a': linking('/b?q=\\é'), '/b?q=\\%C3%A9': linking('/') };
const kinds = stateKinds();

const ranksIn = async (run) =>
  (await run.rows('pages.csv'))
    .filter(({ pagerank }) => pagerank !== '')
    .map(({ url, pagerank }) => ({ url, pagerank: Number(pagerank) }));
const ranked = (state, names, printed) => ({ state, pageRanks: { graph: { names }, printed } });

for (const kind of kinds) {
  kind.test('ranks has the scores of pages.csv after a limit, a resume and a recrawl, but not an export', async (t) => {
    const routes = { ...SITE };
    const site = await serve(t, routes);
    const state = kind.fresh(scratch(t));
    async function check(count, ...args) {
      const run = await cli(t, args);
      t.is(run.status, 0, run.stderr);
      const ranks = await kind.sql(state, RANKS);
      t.deepEqual([ranks.length, ranks], [count, await ranksIn(run)]);
      return ranks;
    }
    await check(1, site.url(), '--state', state, '--max-pages', '1');
    const whole = await check(3, site.url(), '--state', state);
    t.notDeepEqual(await ranksIn(await cli(t, ['export', state, '--damping', '0.5'])), whole);
    t.deepEqual(await kind.sql(state, RANKS), whole);
    t.notDeepEqual(await check(3, '--state', state, '--damping', '0.5'), whole);
    delete routes['/a'];
    await check(2, 'recrawl', state, '--all');
  });

  kind.test('Ctrl-C fills ranks too', async (t) => {
    const site = await serve(t, { '/': linking('/hang'), '/hang': hang });
    const state = kind.fresh(scratch(t));
    const run = startCli(t, [site.url(), '--state', state]);
    await until(() => site.paths().includes('/hang'));
    run.child.kill('SIGINT');
    t.is((await run.done).status, 130);
    t.deepEqual(await kind.sql(state, RANKS), [{ url: site.url(), pagerank: 1 }]);
  });

  kind.test('ranks are replaced whole or not at all, and leave out a page without a score', async (t) => {
    const site = await serve(t, SITE);
    const state = kind.fresh(scratch(t));
    const before = await ranksIn(await cli(t, [site.url(), '--state', state]));
    await kind.sql(state, "DELETE FROM meta WHERE key = 'rankedAtStep'");
    const names = [site.url(), ...Array.from({ length: 9000 }, (_, at) => site.url(`/${at}`)), site.url('/a')];
    const save = (printed) => reading(state, {}, ({ store }) => saveRanks(ranked(store, names, printed)), 'write');
    const failing = (node) => {
      if (node === 9000) throw new Error('midway');
      return '0.5';
    };
    await t.throwsAsync(save(failing), { message: 'midway' });
    t.deepEqual(await kind.sql(state, RANKS), before);
    await save((node) => (node === 0 ? '' : '0.000000125'));
    t.deepEqual(await kind.sql(state, RANKS), [{ url: site.url('/a'), pagerank: 1.25e-7 }]);
  });
}

const [, postgres] = kinds;

postgres.test('workers end together, and one with an older snapshot replaces nothing', async (t) => {
  const site = await serve(t, SITE);
  const state = postgres.fresh();
  await cli(t, [site.url(), '--state', state, '--max-pages', '1']);
  const { store: late } = await openReader(state, {});
  t.teardown(() => late.close());
  const runs = await Promise.all([1, 2, 3].map(() => cli(t, [site.url(), '--state', state])));
  for (const run of runs) t.is(run.status, 0, run.stderr);
  await saveRanks(ranked(late, [site.url()], () => '1'));
  t.deepEqual(await postgres.sql(state, RANKS), await ranksIn(runs[0]));
});

test("a user's own table named ranks survives the migration", async (t) => {
  const cwd = scratch(t, { 'crawl.db': readFileSync(join(ROOT, 'test/store/fixtures/format-5.db')) });
  sql(join(cwd, 'crawl.db'), 'CREATE TABLE ranks AS SELECT 1 AS mine');
  const proxy = await serve(t, {});
  t.is((await cli(t, ['--state', 'crawl.db', '--proxy', proxy.url()], { cwd })).status, 0);
  t.deepEqual(sql(join(cwd, 'crawl.db'), 'SELECT * FROM ranks'), [{ mine: 1 }]);
});
