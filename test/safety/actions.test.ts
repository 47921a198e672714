import { join } from 'node:path';
import test from 'ava';
import { crawl } from '../../lib/index.js';
import { cli, crawled, ending, listening, scratch } from '../support/run.js';
import { html, linking, redirect, reply, serve, text } from '../support/server.js';
import { memory, stateKinds } from '../support/states.js';

const ACTION = ['skipped', null, 'action'];
const nofollow = (...hrefs) => hrefs.map((href) => `<a rel=nofollow href="${href}">link</a>`).join('');
const anyPath = (routes) => (path) =>
  routes[path] ?? (/robots|sitemap/.test(path) ? undefined : `<title>${path}</title>`);
const EDITS = ['/?add-to-cart=7', '/?id=start&do=edit', '/?replytocom=5'];

for (const kind of [memory, ...stateKinds()]) {
  kind.test('a query that only nofollow links lead to is skipped, unless an ordinary link turns up', async (t) => {
    const site = await serve(
      t,
      anyPath({
        '/': nofollow(...EDITS, '/terms', '/?late') + linking('/a'),
        '/a': linking('/b'),
        '/b': linking('/?late'),
      }),
    );
    const pages = await crawled([site.url()], { state: kind.fresh(scratch(t)) });
    t.deepEqual(site.paths(), ['/', '/?late', '/a', '/b', '/terms']);
    for (const path of EDITS) t.deepEqual(ending(pages[path]), ACTION);
    t.like(pages['/?late'], { outcome: 'ok' });
  });
}

for (const kind of stateKinds()) {
  kind.test('a resume fetches an action that a new seed links to, or all under followActions', async (t) => {
    const site = await serve(t, anyPath({ '/': nofollow('/?a', '/?b'), '/new': linking('/?a') }));
    const state = kind.fresh(scratch(t));
    await crawled([site.url()], { state });
    t.like(await crawled([site.url('/new')], { state }), { '/?a': { outcome: 'ok' }, '/?b': undefined });
    t.like(await crawled([], { state, followActions: true }), { '/?b': { outcome: 'ok' } });
  });
}

test('a check requests no action, finds nothing in one, and counts them', async (t) => {
  const acting = ['data-method=delete', 'data-turbo-method=post', 'data-confirm="Sure?"'];
  const home = nofollow(...EDITS) + acting.map((mark, at) => `<a ${mark} href=/items/${at}>x</a>`).join('');
  const site = await serve(t, { '/': `${home}<a data-method=get href=/read>x</a>`, '/read': 'text' });
  const checked = await cli(t, ['check', site.url(), '--write', 'findings']);
  t.is(checked.status, 0);
  t.notRegex(checked.read('findings.csv'), /items|\?/);
  const run = await cli(t, [site.url(), '--state', 's.db']);
  t.deepEqual(
    [...new Set(site.paths())].filter((path) => !/sitemap|probe/.test(path)),
    ['/', '/read'],
  );
  t.regex(run.stderr, /6 skipped \(6 action\)[^]*--follow-actions/);
  t.is((await run.rows('pages.csv')).filter((row) => row.outcome === 'ok').length, 2);
  const why = await cli(t, ['why', join(run.cwd, 's.db'), site.url('/items/0')]);
  t.regex(why.stdout, /Not crawled: only links that act lead to it/);
  await cli(t, [site.url(), '--follow-actions']);
  t.true([...EDITS, '/items/2'].every((path) => site.paths().includes(path)));
});

test('seeds, sitemap entries and what another site marks as nofollow are requested', async (t) => {
  const site = await serve(t, (path, host) => {
    if (path === '/sitemap.xml') return text(`<urlset><url><loc>${site.url('/?listed', host)}</loc></url></urlset>`);
    if (path === '/') return nofollow('/?seed', '/?listed', '/?edit', site.url('/?far', 'b.test'));
    return path === '/robots.txt' ? undefined : 'text';
  });
  const seeds = [site.url('/', 'a.test'), site.url('/?seed', 'a.test')];
  await crawl(seeds, { resolve: site.resolve, scope: 'all', sitemaps: true, threads: 1 }).toArray();
  const asked = site.places().filter((place) => /a\.test\/\?|far/.test(place));
  t.deepEqual(asked, ['a.test/?listed', 'a.test/?seed', 'b.test/?far']);
});

test('behind a login, links that log out or delete are skipped, and articles about that are not', async (t) => {
  const acts = ['/logout', '/users/sign_out', '/items/1/delete', '/p.php?action=delete&id=3', '/deleteItem.php?id=1'];
  const articles = ['/docs/sql-delete.html', '/blog/how-to-delete-a-branch', '/search?q=delete', '/docs/delete.html'];
  const home = `${linking(...acts, ...articles, '/leave')}<a href=/s/end>Log out</a>`;
  const site = await serve(t, anyPath({ '/': home, '/leave': redirect('/auth/logoff') }));
  await crawled([site.url()], { header: 'Cookie: sid=1' });
  t.deepEqual(new Set(site.paths()), new Set(['/', '/leave', ...articles].sort()));
  t.is((await crawled([site.url()]))['/logout'].outcome, 'ok');
});

test('a session that ends all the same is named', async (t) => {
  let isOver = false;
  const rest = Array.from({ length: 6 }, (_, at) => `/${at}`);
  const site = await serve(t, (path) => {
    if (path === '/robots.txt') return reply(404);
    if (path === '/login') return 'Log in';
    if (isOver) return redirect('/login');
    isOver = path === '/bye';
    return path === '/' ? linking('/bye', ...rest) : html('Bye', { 'set-cookie': 'sid=; Max-Age=0' });
  });
  const options = listening({ header: 'Cookie: sid=1', hostConcurrency: 1 });
  const pages = await crawled([site.url()], options);
  t.regex(options.warnings.join(), /\/bye removed the cookie sid[^]*the session has ended/);
  t.deepEqual(new Set(rest.map((path) => pages[path].reason)), new Set(['shut-out']));
});
