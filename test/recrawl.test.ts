import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { crawl, readState, recrawl } from '../lib/index.js';
import { cli, LIBRARY, listening, scratch, start, startCli } from './support/run.js';
import { hang, html, linking, redirect, reply, serve, until } from './support/server.js';
import { stateKinds } from './support/states.js';

const kinds = stateKinds();
const ALL = { all: true, threads: 1 };
const pathOf = (url) => new URL(url).pathname;
const linesOf = ({ stdout }) =>
  stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
const told = (pages) => pages.map(({ url, change, text }) => [pathOf(url), change, text].filter(Boolean).join(' '));

/** A site that can be changed through `routes`, and whose pages have entity tags. It is crawled once. */
async function crawledSite(t, kind, routes, options) {
  const site = await serve(t, (path) => {
    const route = routes[path];
    if (typeof route !== 'string') return route;
    const etag = `"${createHash('md5').update(route).digest('hex')}"`;
    return (request, response) =>
      (request.headers['if-none-match'] === etag
        ? reply(304)
        : html(route, { etag, 'set-cookie': 'id=hunter2', 'x-path': path }))(request, response);
  });
  const cwd = scratch(t);
  const state = kind.fresh(cwd);
  const pages = await crawl(site.url(), { state, retries: 0, threads: 1, ...options }).toArray();
  async function kill(run) {
    run.child.kill('SIGKILL');
    await run.done;
    if (kind.name === 'PostgreSQL') await kind.sql(state, 'UPDATE workers SET expires_at = 0');
  }
  return {
    site,
    cwd,
    state,
    pages,
    kill,
    changes: async (more) => told(await recrawl(state, { ...ALL, ...more }).toArray()),
  };
}

/** Every answer has another clock and token. */
function ticking(count) {
  const texts = Array.from({ length: count }, (_, at) => `This is page ${at}, which says little but says it well.`);
  const titles = texts.map(() => 'Page');
  let clock = 0;
  const route = (at) => (request, response) =>
    html(`<title>${titles[at]}</title><meta name="csrf" content="${++clock}">
      <nav>${linking(...[1, 2, 3].map((child) => `/${(3 * at + child) % count || ''}`))}</nav>
      <main><h1>Heading</h1><p>${texts[at]}</p></main><footer>Made at ${clock}</footer>`)(request, response);
  return { texts, titles, routes: Object.fromEntries(texts.map((_, at) => [`/${at || ''}`, route(at)])) };
}

for (const kind of kinds) {
  kind.test('--ndjson prints every URL and every change, with the kept fields behind a 304 too', async (t) => {
    const routes = {
      '/': linking('/same', '/edit', '/gone', '/orphan', '/sick'),
      '/same': 'same',
      '/edit': '1',
      '/gone': '2',
      '/orphan': 'left',
      '/sick': '3',
    };
    const { cwd, state } = await crawledSite(t, kind, routes, { keepPages: true });
    Object.assign(routes, {
      '/': linking('/same', '/edit', '/gone', '/new', '/sick'),
      '/edit': 'edited',
      '/gone': reply(410),
      '/new': 'born',
      '/sick': reply(500),
    });
    const run = await cli(t, ['recrawl', state, '--all', '--ndjson', '--keep', 'text'], { cwd });
    const pages = linesOf(run);
    t.deepEqual(told(pages).sort(), [
      '/ changed linklinklinklinklink',
      '/edit changed edited',
      '/gone gone',
      '/new new born',
      '/orphan gone',
      '/orphan left',
      '/same same',
      '/sick',
    ]);
    t.is(pages.find(({ text }) => text === 'same').status, 304);
    t.like(pages.at(-1), { outcome: 'skipped', reason: 'unlinked', text: '' });
    t.deepEqual(
      told(pages.flatMap(({ url, change }) => (change ? { url, change } : []))).sort(),
      told(await run.rows('changes.csv')),
    );
  });

  kind.test('only the content counts, in the command and the library, and the intervals follow', async (t) => {
    const { routes, texts, titles } = ticking(30);
    const { site, cwd, state, changes } = await crawledSite(t, kind, routes, { compare: 'content' });
    for (const at of [3, 12, 21, 29]) texts[at] += ' Edited.';
    titles[7] = 'Renamed';
    const run = await cli(t, ['recrawl', state, '--all', '--changed-only', '--keep', 'markdown,headers'], { cwd });
    t.deepEqual(
      told(linesOf(run)),
      ['/12', '/21', '/29', '/3', '/7'].map((path) => `${path} changed`),
      run.stderr,
    );
    t.deepEqual(told(linesOf(run)), told(await run.rows('changes.csv')));
    t.regex(linesOf(run)[0].markdown, /page 12.*Edited/);
    t.like(linesOf(run)[0], { headers: { 'content-type': 'text/html' } });
    const sooner = await kind.sql(state, 'SELECT url FROM crawled WHERE interval_ms < 86400000 ORDER BY url');
    t.deepEqual(
      sooner.map(({ url }) => url),
      linesOf(run).map(({ url }) => url),
    );
    texts[5] += ' Edited.';
    t.deepEqual(await changes(), ['/5 changed']);
    t.is(site.paths().length, 90);
  });

  kind.test('no change is lost to a kill, whether it comes during the revisits or the delivery', async (t) => {
    const paths = ['/1', '/2', '/3', '/4', '/5', '/6'];
    const routes = {
      '/': linking(...paths, '/slow'),
      '/slow': '',
      ...Object.fromEntries(paths.map((path) => [path, 'old'])),
    };
    const { cwd, state, kill, changes } = await crawledSite(t, kind, routes);
    for (const path of paths) routes[path] = `new${path}`;
    Object.assign(routes, { '/6': reply(404), '/slow': hang });
    // This run keeps nothing of what it fetches.
    const first = startCli(t, ['recrawl', state, '--all', '--verbose'], { cwd });
    await until(() => paths.every((path) => first.stderr.includes(`${path}\n`) || first.stderr.includes(`${path} `)));
    await kill(first);
    routes['/slow'] = '';
    const script = `import { recrawl } from '${LIBRARY}';
      for await (const page of recrawl(process.argv[1], { keep: ['text'], threads: 1 })) {
        console.log(JSON.stringify(page));
        if (page.url.endsWith('/3')) await new Promise(() => setInterval(() => {}, 1000));
      }`;
    const second = start(t, process.execPath, ['--input-type=module', '-e', script, state], { cwd });
    await until(() => linesOf(second).length === 3 || second.status !== undefined);
    await kill(second);
    t.deepEqual(told(linesOf(second)), ['/1 changed new/1', '/2 changed new/2', '/3 changed new/3'], second.stderr);
    routes['/1'] = 'old';
    t.deepEqual(await changes({ keep: ['text'] }), [
      '/3 changed new/3',
      '/4 changed new/4',
      '/5 changed new/5',
      '/1 changed old',
      '/6 gone',
    ]);
  });

  kind.test('a killed --ndjson and a closed stdout lose no change', async (t) => {
    const long = (word) => `${word} `.repeat(100_000);
    const routes = { '/': linking('/1', '/2', '/3'), '/1': '', '/2': '', '/3': '' };
    const { cwd, state, kill } = await crawledSite(t, kind, routes);
    Object.assign(routes, { '/1': 'one', '/2': long('two'), '/3': long('three') });
    const stalled = startCli(t, ['recrawl', state, '--all', '--ndjson', '--keep', 'text', '--verbose'], { cwd });
    stalled.child.stdout.pause();
    await until(() => /\/[23]\s/.test(stalled.stderr));
    stalled.child.once('exit', () => stalled.child.stdout.resume());
    await kill(stalled);
    const args = ['recrawl', state, '--all', '--changed-only', '--keep', 'text'];
    const closed = startCli(t, args, { cwd });
    closed.child.stdout.once('data', () => closed.child.stdout.destroy());
    t.is((await closed.done).status, 0, closed.stderr);
    const pages = [...linesOf(stalled), ...linesOf(await cli(t, args, { cwd }))].filter(({ change }) => change);
    const lengths = Object.fromEntries(pages.map(({ url, text }) => [pathOf(url), text.length]));
    t.deepEqual(lengths, { '/1': 3, '/2': 399_999, '/3': 599_999 });
  });

  kind.test('after a break or a throw the page in hand comes again, and one that is back is new', async (t) => {
    const routes = { '/': linking('/1', '/2', '/3'), '/1': '1', '/2': '2', '/3': '3' };
    const { state, changes } = await crawledSite(t, kind, routes);
    Object.assign(routes, { '/1': reply(404), '/2': 'two', '/3': redirect('/', 301) });
    for await (const { url } of recrawl(state, ALL)) if (url.endsWith('/2')) break;
    const failing = async () => {
      for await (const { url } of recrawl(state, ALL)) throw new Error(pathOf(url));
    };
    await t.throwsAsync(failing, { message: '/2' });
    routes['/1'] = '1';
    t.deepEqual(await changes(), ['/2 changed', '/1 new', '/3 gone']);
    t.deepEqual(await changes(), []);
  });

  kind.test('a stored crawl is read again with what it kept, and never with a cookie', async (t) => {
    const routes = {
      '/': linking('/best', '/none'),
      '/best': `<p>Best</p>${linking('/best', '/', '/other')}`,
      '/other': linking('/best'),
    };
    const { site, cwd, state, pages } = await crawledSite(t, kind, routes, { keep: ['text', 'headers', 'anchors'] });
    site.log.length = 0;
    const byUrl = (list) => Object.fromEntries(list.map((page) => [page.url, page]));
    t.deepEqual(byUrl(await readState(state, { keep: ['text', 'headers'] }).toArray()), byUrl(pages));
    t.is(pages[0].headers['x-path'], '/');
    t.notRegex(JSON.stringify([pages, await kind.sql(state, 'SELECT json FROM facts')]), /hunter2/);
    await t.throwsAsync(readState(state, { keep: ['facts'] }).toArray(), { message: /with --keep facts/ });
    const run = await cli(t, ['export', state, '--ndjson', '--keep', 'markdown']);
    const printed = linesOf(run);
    t.deepEqual(
      [pathOf(printed[0].url), printed[0].headers, printed[0].links[0].text],
      ['/best', undefined, undefined],
    );
    t.regex(printed[0].markdown, /^Best/);
    t.like(printed.at(-1), { status: 404, pagerank: null, markdown: '' });
    const scores = await kind.sql(state, 'SELECT count(*) AS n FROM pages');
    t.is(printed.length, Number(scores[0].n));
    t.deepEqual([site.log, readdirSync(run.cwd)], [[], []]);
    if (kind.name === 'SQLite') t.false(readFileSync(join(cwd, 'crawl.db')).includes('hunter2'));
  });
}

// The example in the docs does the same on a file.
kinds[1].test('kept pages make the first comparison of content exact', async (t) => {
  const { routes, texts } = ticking(5);
  const { changes } = await crawledSite(t, kinds[1], routes, { keep: ['markdown'] });
  texts[2] += ' Edited.';
  const options = listening({ compare: 'content' });
  t.deepEqual([await changes(options), options.warnings], [['/2 changed'], []]);
});

test.serial('a plain state warns once and compares bytes, and the next round is exact', async (t) => {
  const page = (clock) => `<main><p>The same words as ever.</p></main><footer>${clock}</footer>`;
  const routes = { '/': linking('/1', '/2'), '/1': page(1), '/2': page(1) };
  const { state, changes } = await crawledSite(t, kinds[0], routes);
  t.deepEqual(await kinds[0].sql(state, 'SELECT id FROM facts UNION SELECT id FROM bodies'), []);
  await t.throwsAsync(readState(state, { keep: ['text'] }).toArray(), {
    message: /of 3 pages; crawl with --keep-pages/,
  });
  const options = listening({ compare: 'content' });
  routes['/1'] = page(2);
  t.deepEqual(await changes(options), ['/1 changed']);
  Object.assign(routes, { '/1': page(3), '/2': page(3) });
  t.deepEqual(await changes(options), []);
  t.is(options.warnings.length, 1);
  t.regex(options.warnings[0], /crawl with --compare content/);
});

test.serial('bad input is refused, and a signal frees the state', async (t) => {
  const routes = { '/': '' };
  const { site, state, changes } = await crawledSite(t, kinds[0], routes);
  t.throws(() => recrawl(state, { compare: 'words' }), { message: /compare: expected bytes or content/ });
  t.throws(() => recrawl(`${state}.missing`));
  t.regex((await cli(t, [site.url(), '--keep', 'text'])).stderr, /--keep: needs --ndjson/);
  routes['/'] = hang;
  const aborter = new AbortController();
  const aborted = t.throwsAsync(changes({ signal: aborter.signal }), { name: 'AbortError' });
  await until(() => site.paths().length === 2);
  aborter.abort();
  await aborted;
  routes['/'] = 'edited';
  t.deepEqual(await changes(), ['/ changed']);
});
