import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import test from 'ava';
import { crawl, readState, recrawl } from '../../lib/index.js';
import { filesUnder, MAINTENANCE, manual, WALLS } from '../support/manual.js';
import { cli, listening, scratch, startCli } from '../support/run.js';
import { hang, html, linking, redirect, reply, serve, text, until } from '../support/server.js';
import { stateKinds } from '../support/states.js';

const OPTIONS = { threads: 1, retries: 0, patienceMs: 0 };
const HELD = { code: 'ERR_RECRAWL_HELD' };
const pathOf = (url) => new URL(url).pathname;
const allTo =
  (target, route, status = 302) =>
  (path) =>
    path.startsWith(target) ? route : redirect(target, status);

async function crawledManual(t, kind, options = {}, prepare = () => {}) {
  const site = await manual(t);
  prepare(site);
  const cwd = scratch(t);
  const state = kind.fresh(cwd);
  await crawl(site.url(), { ...OPTIONS, state, keepPages: true, ...options }).toArray();
  const warned = listening();
  return {
    site,
    cwd,
    state,
    warnings: warned.warnings,
    stored: () => readState(state, { keep: ['html'], threads: 1 }).toArray(),
    changes: async (more = {}) => {
      const pages = await recrawl(state, { all: true, threads: 1, onWarning: warned.onWarning, ...more }).toArray();
      return pages.map(({ url, change }) => `${pathOf(url)} ${change}`);
    },
  };
}

const BAD_DAYS = [
  [/Nothing leads to 30 pages/, (path) => path === '/' && MAINTENANCE],
  [/pages now show one and the same/, (_, count) => count > 12 && MAINTENANCE],
  [/pages now show one and the same/, (_, count) => count > 12 && `${MAINTENANCE}<p>Request ${count}`],
  [/redirects 31 pages.* to .*\/down/, allTo('/down', MAINTENANCE)],
  [/redirects 31 pages/, allTo('/down', reply(503))],
  [/redirects 31 pages/, allTo('/sold', 'For sale', 301)],
  [/redirects 31 pages/, (path) => (path.startsWith('/login') ? 'Log in' : redirect(`/login?next=${path}`))],
  [/no longer serves 31 pages.*status 404/, () => reply(404)],
];

for (const kind of stateKinds()) {
  kind.test('an implausible round is held, and the next healthy one finds nothing changed', async (t) => {
    const { site, stored, changes } = await crawledManual(t, kind);
    const before = await stored();
    for (const [message, trouble] of BAD_DAYS) {
      site.trouble((...args) => trouble(...args) || undefined);
      await t.throwsAsync(changes(), { ...HELD, message }, String(trouble));
      t.deepEqual(await stored(), before);
    }
    site.trouble(null);
    t.deepEqual([await changes({ all: false }), await stored()], [[], before]);
  });

  kind.test('a held command touches no file and prints no change, and --accept-losses commits', async (t) => {
    const { site, cwd, state } = await crawledManual(t, kind);
    const args = ['recrawl', state, '--write', 'markdown', '--save', 'saved'];
    site.pages.forEach((page) => (page.text += ' again'));
    await cli(t, [...args, '--all'], { cwd });
    const before = filesUnder(cwd);
    t.is(Object.keys(before).filter((path) => /^markdown|^saved.*link$/.test(path)).length, 62);
    site.trouble((path) => (path === '/' ? MAINTENANCE : undefined));
    const held = await cli(t, [...args, '--all', '--ndjson', '--keep', 'text'], { cwd });
    t.deepEqual([held.status, filesUnder(cwd)], [3, before]);
    t.regex(held.stderr, /held.*30 of 31 stored pages.*maintenance.*--accept-losses/);
    t.notRegex(held.stdout, /"change"|maintenance/);

    const watching = startCli(t, [...args, '--watch'], { cwd });
    await until(() => watching.stderr.includes('Next round in') || watching.status !== undefined);
    watching.child.kill('SIGINT');
    t.regex((await watching.done).stderr, /warning: the recrawl is held[^]*Next round in 1h/);

    const accepted = await cli(t, [...args, '--accept-losses'], { cwd });
    t.regex(accepted.stderr, /0 new, 1 changed, 30 gone/);
    t.is(Object.keys(filesUnder(cwd, /^markdown/)).length, 1);
  });

  kind.test('a round that is killed or cut short in maintenance replaces nothing', async (t) => {
    const { site, state, stored, changes, warnings } = await crawledManual(t, kind);
    const before = await stored();
    const midway = (_, count) => (count > 12 ? hang : count > 8 ? MAINTENANCE : undefined);
    site.trouble(midway);
    const killed = startCli(t, ['recrawl', state, '--all', '--verbose']);
    await until(() => killed.stderr.match(/http:/g)?.length === 12);
    killed.child.kill('SIGKILL');
    await killed.done;
    if (kind.name === 'PostgreSQL') await kind.sql(state, 'UPDATE workers SET expires_at = 0');
    t.deepEqual(await stored(), before);

    site.trouble(midway);
    const stopper = new AbortController();
    const stopped = changes({ stopSignal: stopper.signal });
    await until(() => site.paths().length === 14);
    stopper.abort();
    t.deepEqual([await stopped, await stored()], [[], before]);
    t.regex(warnings.join(), /cut short with 19 URLs not revisited; what it saw looks like a bad day/);
    site.trouble(null);
    t.deepEqual([await changes({ all: false }), await stored()], [[], before]);
  });

  kind.test('a bad day is seen although only two pages are due', async (t) => {
    const { site, state, changes } = await crawledManual(t, kind);
    await kind.sql(state, "UPDATE results SET fetched_at = 1 WHERE title IN ('Page /s1/p1', 'Page /s2/p2')");
    site.trouble(() => MAINTENANCE);
    await t.throwsAsync(changes({ all: false }), HELD);
  });

  kind.test('walls, refusals and broken bodies leave the stored pages standing, and the run says so', async (t) => {
    const { site, cwd, state, stored, changes, warnings } = await crawledManual(t, kind);
    const before = await stored();
    for (const [name, wall] of Object.entries(WALLS)) {
      site.trouble(() => wall);
      t.deepEqual([await changes(), await stored()], [[], before], name);
      t.regex(warnings.splice(0).join(), /shuts the crawler out/, name);
    }
    const whole = gzipSync(`<title>Section</title>${'<p>Words of its own. '.repeat(99)}${linking('/s1/p0')}`);
    const bodies = [Buffer.from('\x1f\x8bno gzip', 'latin1'), whole.subarray(0, -30)];
    const broken = [...bodies.map((body) => html(body, { 'content-encoding': 'gzip' })), html(''), reply(429)];
    for (const route of broken) {
      site.trouble((path) => (path === '/s1/' ? route : undefined));
      t.deepEqual([await changes(), await stored()], [[], before]);
    }
    site.trouble((path) => (path === '/login' ? 'Log in' : /s1\/p[01]/.test(path) ? redirect('/login') : undefined));
    t.deepEqual([await changes(), await stored()], [[], before]);
    site.trouble(() => reply(403));
    const { stderr } = await cli(t, ['recrawl', state, '--all'], { cwd });
    t.regex(stderr, /incomplete: 31 URLs not revisited[^]*0 gone; 31 URLs could not be seen/);
  });

  kind.test('real removals, a change of every page, a new hub and a move are reported at once', async (t) => {
    const { site, changes } = await crawledManual(t, kind);
    const gone = ['/s4/', ...site.pages.get('/s4/').links];
    for (const path of gone) site.remove(path);
    t.deepEqual(await changes(), ['/ changed', ...gone.map((path) => `${path} gone`)]);
    site.pages.forEach((page) => (page.text += ' again'));
    t.deepEqual(
      await changes(),
      [...site.pages.keys()].sort().map((path) => `${path} changed`),
    );

    site.pages.set('/hub', { text: '', links: ['/hub2'] }).set('/hub2', { ...site.pages.get('/') });
    site.pages.get('/').links = ['/hub'];
    t.deepEqual(await changes(), ['/ changed', '/hub new', '/hub2 new']);
    for (const [path, { links }] of Array.from(site.pages))
      site.pages.set(`/new${path}`, { text: 'moved', links: links.map((link) => `/new${link}`) });
    site.trouble((path) => (path.startsWith('/new/') ? undefined : redirect(`/new${path}`, 301)));
    const moved = await changes();
    t.deepEqual(
      ['gone', 'new'].map((change) => moved.filter((line) => line.endsWith(change)).length),
      [27, 27],
    );
  });

  kind.test("one site's maintenance replaces no page of a state with many sites", async (t) => {
    let isDown = false;
    const paths = ['/1', '/2', '/3', '/4', '/5'];
    const site = await serve(t, (path, host) =>
      isDown && host === '0.test' ? MAINTENANCE : `<title>${host}${path}</title>${linking(...paths)}`,
    );
    const options = { ...OPTIONS, state: kind.fresh(scratch(t)), resolve: site.resolve, onWarning() {} };
    await crawl(
      Array.from({ length: 6 }, (_, at) => site.url('/', `${at}.test`)),
      options,
    ).toArray();
    isDown = true;
    t.deepEqual(await recrawl(options.state, { ...options, all: true }).toArray(), []);
  });

  kind.test('a sitemap that is HTML, empty or cut off unlists nothing', async (t) => {
    const map = '<urlset><url><loc>/listed</loc></url></urlset>';
    const serving = (route) => (path) => ({ '/sitemap.xml': route, '/listed': 'only listed' })[path];
    const { site, changes, warnings } = await crawledManual(t, kind, { sitemaps: true }, (it) =>
      it.trouble(serving(text(map))),
    );
    for (const route of [MAINTENANCE, text(''), text('<urlset>'), WALLS.Cloudflare]) {
      site.trouble(serving(route));
      t.deepEqual(await changes({ all: false }), []);
      t.regex(warnings.splice(0).join('\n'), /^\S*sitemap.xml: .*not read.*$/);
    }
    site.trouble(serving(text('<urlset></urlset>')));
    t.deepEqual(await changes({ all: false }), ['/listed gone']);
  });

  kind.test('what an audit knew stands until it is checked again', async (t) => {
    const outside = { '/out': reply(404) };
    const other = await serve(t, outside);
    const routes = { '/': `<img alt="" src="/a.png">${linking(other.url('/out'))}`, '/a.png': reply(404) };
    const site = await serve(t, routes);
    const cwd = scratch(t);
    const state = kind.fresh(cwd);
    await cli(t, [site.url(), '--state', state, '--audit', '--check-links', '--retries', '0'], { cwd });
    async function errors(...flags) {
      const run = await cli(t, ['recrawl', state, '--all', '--fail-on', 'error', ...flags], { cwd });
      const findings = await run.rows('findings.csv');
      return [run.status, ...findings.flatMap(({ kind, severity }) => (severity === 'error' ? kind : [])).sort()];
    }
    routes['/a.png'] = outside['/out'] = hang;
    t.deepEqual(await errors('--max-time', '50ms'), [2, 'broken-asset', 'broken-link']);
    routes['/a.png'] = outside['/out'] = WALLS.Cloudflare;
    t.deepEqual(await errors(), [2, 'broken-asset', 'broken-link']);
    routes['/a.png'] = outside['/out'] = text('here');
    t.deepEqual(await errors(), [0]);
  });

  for (const [name, refusal] of [
    ['a challenge', WALLS.Anubis],
    ['status 403', reply(403)],
  ])
    kind.test(`${name} from the seventh request on fails a check, and a resume gets the rest`, async (t) => {
      const site = await manual(t);
      site.trouble((_, count) => (count >= 7 ? refusal : undefined));
      const cwd = scratch(t);
      const args = ['check', site.url(), '--state', kind.fresh(cwd)];
      // The second run is refused from its first request on.
      for (const { status, stdout, stderr } of [await cli(t, args), await cli(t, args)]) {
        t.is(status, 2);
        t.regex(stderr, /shut the crawler out[^]*incomplete: 25 URLs lost/);
        t.notRegex(stdout, /broken-link/);
      }
      site.trouble(null);
      t.regex((await cli(t, args)).stderr, /Checked 31 pages[^]*0 errors/);
      t.is(site.paths().filter((path) => !path.includes('probe')).length, 25);
    });

  kind.test('--resolve and --offline hold when seeds are added', async (t) => {
    const site = await serve(t, (path) => linking(`http://other.test:PORT${path}`));
    const [state, url] = [kind.fresh(scratch(t)), (path) => site.url(path, 'staging.localhost')];
    await cli(t, [url('/'), '--state', state, ...site.flags, '--offline']);
    await cli(t, [site.url('/command', 'staging.test'), '--state', state, '--check-links']);
    await crawl(site.url('/library', 'staging.test'), { ...OPTIONS, state, checkLinks: true }).toArray();
    t.deepEqual(site.places(), ['staging.localhost/', 'staging.test/command', 'staging.test/library']);
  });
}

test.serial('a new page behind a cookie gate is found by a recrawl', async (t) => {
  const routes = { '/': linking('/1'), '/1': 'one', '/2': 'two' };
  const site = await serve(t, (path) => (request, response) => {
    const gate = path === '/set' ? reply(302, { location: '/', 'set-cookie': 'in=1' }) : redirect('/set');
    const isIn = request.headers.cookie && path !== '/set';
    (path === '/robots.txt' ? reply(404) : isIn ? html(routes[path]) : gate)(request, response);
  });
  const state = join(scratch(t), 'crawl.db');
  await crawl(site.url(), { ...OPTIONS, state }).toArray();
  routes['/'] += linking('/2');
  const changes = await recrawl(state, { ...OPTIONS, all: true }).toArray();
  t.deepEqual(
    changes.map(({ url, change }) => `${pathOf(url)} ${change}`),
    ['/ changed', '/2 new'],
  );
});
