import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text as textOf } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { gunzipSync } from 'node:zlib';
import test from 'ava';
import { crawl, csvSink, extractLinks, fetchPages, frontier } from '../../lib/index.js';
import { response } from '../support/archives.js';
import { WALLS } from '../support/manual.js';
import { cli, crawled, ending, listening, scratch } from '../support/run.js';
import { after, html, linking, reply, serve } from '../support/server.js';

const MARK = '<script id="anubis_challenge" type="application/json">{}</script>';

test('a wall is no page, from the network, through a hook or in the cache, and a page about one is', async (t) => {
  const walls = Object.fromEntries(Object.values(WALLS).map((wall, at) => [`/wall${at}`, wall]));
  const about = [
    `<pre>${MARK.replaceAll('<', '&lt;')} cf-mitigated: challenge</pre>`,
    `<h2 id="anubis_challenge">Anubis</h2><!-- ${MARK} --><textarea>${MARK}</textarea>`,
    `<script>const example = '${MARK.replace('</', '<\\/')}'</script>`,
    html('Paid for', { 'crawler-price': 'USD 0.01' }),
  ];
  const pages = Object.fromEntries(about.map((page, at) => [`/about${at}`, page]));
  const site = await serve(t, { '/': linking(...Object.keys({ ...walls, ...pages })), ...walls, ...pages });
  const cache = scratch(t);
  for (const options of [{ cache }, { cache }, { fetch: (request, next) => next(request) }]) {
    const found = await crawled(site.url(), listening(options));
    for (const path of Object.keys(walls)) t.like(found[path], { outcome: 'skipped', reason: 'bot-challenge' });
    for (const path of Object.keys(pages)) t.is(found[path].outcome, 'ok', path);
  }
});

test('a forbidden section is no shut-out', async (t) => {
  const paths = Array.from({ length: 30 }, (_, at) => `/private/${at}`);
  const site = await serve(t, (path) => (path === '/' ? linking(...paths) : reply(403)));
  const found = await crawled(site.url());
  for (const path of paths) t.deepEqual(ending(found[path]), ['failed', 403, 'http-status']);
  t.true(site.paths().length < 45);
});

test('a wall in place of an asset fails a check', async (t) => {
  const site = await serve(t, { '/': '<img alt="" src="/a.png">', '/a.png': WALLS.Anubis });
  const { status, stdout } = await cli(t, ['check', site.url()]);
  t.is(status, 2);
  t.regex(stdout, /error incomplete: .*only browsers/);
});

test('an import prefers the page to a later wall, and takes no wall for a page', async (t) => {
  const later = { 'WARC-Date': '2025-01-01T00:00:00Z' };
  const archive = Buffer.concat([
    response('http://a.test/', `<title>Home</title>${linking('/1', '/2')}`),
    response('http://a.test/', MARK, {}, 200, later),
    response('http://a.test/1', MARK),
    response('http://a.test/2', 'Just a moment', { 'CF-Mitigated': 'challenge' }),
  ]);
  const run = await cli(t, ['import', 'a.warc'], { files: { 'a.warc': archive } });
  t.deepEqual(
    (await run.rows('pages.csv')).map(({ title, reason }) => title + reason),
    ['Home', 'bot-challenge', 'bot-challenge'],
  );
});

test('a cookie of any login stays out of the archive', async (t) => {
  const site = await serve(t, { '/': html('', { 'set-cookie': 'sid=hunter2' }) });
  async function archived(seed, options) {
    const warc = join(scratch(t), 'a.warc.gz');
    await crawled(seed, { warc, ...options });
    return gunzipSync(readFileSync(warc)).includes('hunter2');
  }
  const runs = [
    archived(site.url()),
    archived(site.url(), { header: 'Cookie: sid=hunter2' }),
    archived(site.url().replace('//', '//me:word@')),
    archived(site.url(), { fetch: (request, next) => next(request) }),
  ];
  t.deepEqual(await Promise.all(runs), [true, false, false, false]);
});

test('csvSink refuses a key that it would drop', async (t) => {
  const write = (options) => pipeline(Readable.from([{ a: 1 }, { a: 2, sale: 'x' }]), csvSink(path, options));
  const path = join(scratch(t), 'a.csv');
  await t.throwsAsync(write(), { message: /"sale".*columns/ });
  await write({ columns: ['a'] });
  t.is(readFileSync(path, 'utf8'), 'a\n1\n2\n');
});

test('options that only the frontier was given reach the other stages', async (t) => {
  const site = await serve(t, { '/': '<p class="price">7</p>' });
  const options = {
    keep: ['text'],
    extract: 'price=.price',
    header: 'X-Key: 1',
    fetch: (request, next) => next({ ...request, headers: { ...request.headers, 'x-hook': '2' } }),
  };
  const pages = await pipeline(frontier(site.url(), options), fetchPages(), extractLinks(), (all) => all.toArray());
  t.like(pages, [{ text: '7', extracted: { price: ['7'] } }]);
  t.like(site.log.at(-1).headers, { 'x-key': '1', 'x-hook': '2' });
});

test('the hook can post a login, and gets an answer whose body comes late', async (t) => {
  const site = await serve(t, {
    async '/login'(request, response) {
      const form = await textOf(request);
      response.writeHead(200, { 'content-type': 'application/json' }).flushHeaders();
      await after(200, () => response.end(JSON.stringify({ token: `${request.method} ${form.length}` })))();
    },
    '/': (request, response) => html(`<title>${request.headers.authorization}</title>`)(request, response),
  });
  let login;
  async function fetch(request, next) {
    login ??= next({ url: site.url('/login'), method: 'POST', headers: {}, body: 'user=mé' });
    const { token } = JSON.parse((await login).body);
    return next({ ...request, headers: { authorization: token } });
  }
  t.like(await crawl(site.url(), { fetch, threads: 1, ignoreRobots: true }).toArray(), [{ title: 'POST 7' }]);
});

test('diff sees one changed word in a long page', async (t) => {
  const words = Array.from({ length: 3000 }, (_, at) => `w${at}`).join(' ');
  const routes = {};
  const site = await serve(t, routes);
  const cwd = scratch(t);
  for (const fee of [100, 900]) {
    routes['/'] = `<main>${words} fee ${fee}</main>`;
    await crawled(site.url(), { audit: true, state: join(cwd, `${fee}.db`) });
  }
  t.regex((await cli(t, ['diff', '100.db', '900.db'], { cwd })).stdout, /,content,/);
});
