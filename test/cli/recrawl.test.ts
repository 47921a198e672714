import { createHash } from 'node:crypto';
import test from 'ava';
import fc from 'fast-check';
import { randomWebs } from '../support/random-web.js';
import { cli, scratch, startCli } from '../support/run.js';
import { hang, html, linking, redirect, reply, serve, text, until } from '../support/server.js';
import { stateKinds } from '../support/states.js';

const DAY_MS = 86_400_000;

/** A site that can be changed through `routes`, and whose pages have entity tags. It is crawled once. */
async function crawledSite(t, kind, routes, flags = []) {
  const whole = [];
  const site = await serve(t, (path) => {
    const route = routes[path];
    if (typeof route !== 'string') return route;
    const etag = `"${createHash('md5').update(route).digest('hex')}"`;
    return (request, response) => {
      if (request.headers['if-none-match'] === etag) return reply(304)(request, response);
      whole.push(path);
      html(route, { etag })(request, response);
    };
  });
  const cwd = scratch(t);
  const state = kind.fresh(cwd);
  const args = [site.url(), '--retries', '0', '--lease', '2s', ...flags];
  await cli(t, [...args, '--state', state], { cwd });
  async function recrawl(...more) {
    site.log.length = whole.length = 0;
    const run = await cli(t, ['recrawl', state, '--write', 'links', ...more], { cwd });
    t.is(run.status, 0, run.stderr);
    const changes = (await run.rows('changes.csv')).map(({ url, change }) => `${new URL(url).pathname} ${change}`);
    return { ...run, changes, whole: whole.toSorted(), asked: site.paths() };
  }
  async function isFresh(run) {
    const fresh = await cli(t, [...args, '--write', 'links']);
    for (const file of ['pages.csv', 'links.csv', 'crawled_pages.csv']) t.is(run.read(file), fresh.read(file));
  }
  const age = (days) =>
    kind.sql(
      state,
      `UPDATE results SET fetched_at = fetched_at - ${Math.round(days * DAY_MS)}, failing_since = failing_since - ${Math.round(days * DAY_MS)}`,
    );
  return { site, cwd, state, recrawl, isFresh, age };
}

for (const kind of stateKinds()) {
  kind.test('after a change the files are those of a fresh crawl, and unchanged pages cost a 304', async (t) => {
    const routes = {
      '/': linking('/same', '/edit', '/gone', '/orphan', '/moved'),
      '/same': '1',
      '/edit': '2',
      '/gone': '3',
      '/orphan': linking('http://b.test/'),
      '/moved': '5',
    };
    const { recrawl, isFresh } = await crawledSite(t, kind, routes);
    Object.assign(routes, {
      '/': linking('/same', '/edit', '/gone', '/hub'),
      '/hub': linking('/moved'),
      '/edit': '<title>New</title>',
      '/gone': reply(410),
    });
    const run = await recrawl('--all');
    t.deepEqual(run.changes, ['/ changed', '/edit changed', '/gone gone', '/hub new', '/orphan gone']);
    t.deepEqual(run.whole, ['/', '/edit', '/hub']);
    await isFresh(run);
    t.like(await recrawl('--all'), { changes: [], whole: [] });
  });

  kind.test('any change of a random web gives the files of a fresh crawl', async (t) => {
    const path = (node) => (node === 0 ? '/' : `/${node}`);
    const routesOf = (nodes) =>
      Object.fromEntries(
        nodes.map(({ kind, targets }, node) => [
          path(node),
          { page: linking(...targets.map(path)), redirect: redirect(path(targets[0])) }[kind],
        ]),
      );
    const webs = fc.sample(randomWebs, { seed: 11, numRuns: 8 }).map(routesOf);
    for (const flags of [[], ['--max-depth', '2', '--max-redirects', '1']]) {
      const routes = webs.pop();
      const { recrawl, isFresh } = await crawledSite(t, kind, routes, flags);
      for (const next of webs.splice(0, 3)) {
        Object.assign(routes, next);
        await isFresh(await recrawl('--all', '--accept-losses'));
      }
    }
  });

  kind.test('a passing failure does not make a page gone, but a lasting one does', async (t) => {
    const routes = { '/': linking('/sick'), '/sick': linking('/behind'), '/behind': '' };
    const { recrawl, age } = await crawledSite(t, kind, routes);
    routes['/robots.txt'] = reply(503);
    t.deepEqual((await recrawl('--all')).changes, []);
    Object.assign(routes, { '/robots.txt': undefined, '/sick': reply(500) });
    const run = await recrawl('--all');
    t.deepEqual([run.changes, (await run.rows('pages.csv')).map((row) => row.outcome)], [[], ['ok', 'ok', 'ok']]);
    await age(8);
    t.deepEqual((await recrawl()).changes, ['/behind gone', '/sick gone']);
  });

  kind.test('a URL is due sooner when it ranks high or changes', async (t) => {
    const leaves = ['/1', '/2', '/3', '/4', '/5', '/6'];
    const routes = { '/': linking(...leaves), ...Object.fromEntries(leaves.map((path) => [path, linking('/')])) };
    const { recrawl, age } = await crawledSite(t, kind, routes);
    t.deepEqual((await recrawl()).asked, []);
    await age(0.7);
    t.deepEqual((await recrawl()).asked, ['/']);
    routes['/1'] += 'more';
    await recrawl('--all');
    await age(0.6);
    t.deepEqual((await recrawl()).asked, ['/1']);
  });

  kind.test('a newer date in a sitemap makes a URL due, and a URL that left it leaves the crawl', async (t) => {
    let entries = { '/a': '2020-01-01', '/b': '2020-01-01', '/c': '2020-01-01' };
    const map = (...args) =>
      text(
        `<urlset>${Object.entries(entries)
          .map(([path, date]) => `<url><loc>${path}</loc><lastmod>${date}</lastmod></url>`)
          .join('')}</urlset>`,
      )(...args);
    const routes = { '/': '', '/a': '', '/b': '', '/c': '', '/d': '', '/sitemap.xml': map };
    const { recrawl, isFresh } = await crawledSite(t, kind, routes, ['--sitemaps']);
    entries = { '/a': '2020-01-02', '/b': '2020-01-01', '/d': '' };
    routes['/a'] = 'edited';
    const run = await recrawl();
    t.deepEqual(
      [[...new Set(run.asked)], run.changes],
      [
        ['/a', '/d', '/sitemap.xml'],
        ['/a changed', '/c gone', '/d new'],
      ],
    );
    await isFresh(run);
    routes['/sitemap.xml'] = reply(503);
    t.deepEqual((await recrawl()).changes, []);
  });

  kind.test('a killed recrawl loses no change, and --watch goes on until it is stopped', async (t) => {
    const routes = { '/': linking('/edit', '/slow'), '/edit': '1', '/slow': '2' };
    const { site, cwd, state } = await crawledSite(t, kind, routes);
    Object.assign(routes, { '/edit': 'edited', '/slow': hang });
    const killed = startCli(t, ['recrawl', state, '--all', '--verbose'], { cwd });
    await until(() => killed.stderr.includes('/edit'));
    killed.child.kill('SIGKILL');
    await killed.done;
    routes['/slow'] = '2';
    if (kind.name === 'PostgreSQL') await kind.sql(state, 'UPDATE workers SET expires_at = 0');
    const watching = startCli(t, ['recrawl', state, '--watch'], { cwd });
    await until(() => watching.stderr.includes('Next round in'));
    t.is(watching.read('changes.csv'), `url,change\n${site.url('/edit')},changed\n`);
    watching.child.kill('SIGINT');
    t.is((await watching.done).status, 130);
  });

  kind.test('a site behind a cookie gate, or one that now refuses us, is not gone', async (t) => {
    const gated = (page) => (request, response) =>
      (request.headers.cookie ? html(page) : redirect('/set'))(request, response);
    const routes = {
      '/': gated(linking('/1')),
      '/1': 'one',
      '/set': reply(302, { location: '/', 'set-cookie': 'in=1' }),
    };
    const { recrawl, isFresh } = await crawledSite(t, kind, routes);
    const run = await recrawl('--all');
    t.deepEqual(run.changes, []);
    await isFresh(run);
    routes['/1'] = reply(401);
    t.deepEqual((await recrawl('--all')).changes, []);
  });

  kind.test(
    'a recrawl that is cut short keeps the known broken links, and search says when it is behind',
    async (t) => {
      const outside = { '/x': reply(404) };
      const other = await serve(t, outside);
      const routes = { '/': linking(other.url('/x')) };
      const { cwd, state } = await crawledSite(t, kind, routes, ['--check-links', '--index']);
      outside['/x'] = hang;
      routes['/'] += 'edited';
      const run = await cli(t, ['recrawl', state, '--all', '--max-time', '1s', '--fail-on-broken', '--quiet'], {
        cwd,
      });
      t.is(run.status, 2);
      t.regex(run.stderr, /cut short with 1 link not checked/);
      t.regex((await cli(t, ['search', state, 'link'], { cwd })).stderr, /index is behind the crawl/);
    },
  );
}

test.serial('a recrawl with nothing due names --all, and the summary gives each outcome its reasons', async (t) => {
  const site = await serve(t, { '/': linking('/gone', '/notes'), '/gone': reply(404), '/notes': text('notes') });
  const { cwd, stderr } = await cli(t, [site.url(), '--state', 'crawl.db']);
  t.regex(stderr, /^0 redirects, 1 failed \(1 http-status\), 1 skipped \(1 not-html\)\.$/m);
  t.regex((await cli(t, ['recrawl', 'crawl.db'], { cwd })).stderr, /use --all/);
  t.notRegex((await cli(t, ['recrawl', 'crawl.db', '--all'], { cwd })).stderr, /use --all/);
});
