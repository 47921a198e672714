import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Readable, Transform } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import test from 'ava';
import { crawl, extractLinks, fetchPages, frontier, parsePage, writeResults } from '../lib/index.js';
import { cli, crawled, ending, LIBRARY, scratch, start } from './support/run.js';
import { closedPort, hang, html, inTurn, linking, redirect, reply, serve, text, until } from './support/server.js';

const byUrl = (a, b) => (a.url < b.url ? -1 : 1);
const extract = (options) => extractLinks({ threads: 1, ...options });

async function run(source, ...stages) {
  const records = [];
  await pipeline(Array.isArray(source) ? Readable.from(source) : source, ...stages, async (results) => {
    for await (const record of results) records.push(record);
  });
  return records.sort(byUrl);
}

const mapping = (change) =>
  async function* (records) {
    for await (const record of records) yield await change(record);
  };

/** Knows nothing of outcomes, purposes or leases. */
const ownFetcher = mapping(async (visit) => {
  const response = await fetch(visit.url, { redirect: 'manual' });
  return { ...visit, status: response.status, headers: response.headers, body: await response.arrayBuffer() };
});

async function* ownExtractor(records) {
  for await (const record of records) {
    const markup = new TextDecoder().decode(record.body ?? undefined);
    const links = Array.from(markup.matchAll(/href="(.*?)"/g), ([, href]) => href);
    yield* await record.lease.settle({ ...record, title: /<title>(.*?)</.exec(markup)?.[1], links });
  }
}

const site = (t) =>
  serve(t, {
    '/robots.txt': text('User-agent: *\nDisallow: /private\nSitemap: /map.xml.gz'),
    '/map.xml.gz': (request, response) => response.end(gzipSync(`http://${request.headers.host}/listed`)),
    '/': `<title>Home</title>${linking('/old', '/gone', '/private', '/file', '/a#x', 'a', '/flaky')}`,
    '/old': redirect('/new'),
    '/new': '<title>Café</title>',
    '/a': linking('/'),
    '/file': reply(200, { 'content-type': 'application/pdf' }, linking('/never')),
    '/flaky': inTurn(reply(500), 'now'),
    '/listed': '',
  });

test('fetchPages alone takes URLs and records, and keeps their fields', async (t) => {
  const server = await site(t);
  const input = [
    server.url('/private#x'),
    new URL(server.url('/old')),
    { url: server.url('/new'), id: 7, headers: 1 },
    'no url',
  ];
  const records = await run(input, fetchPages());
  t.like(records, [
    {
      url: server.url('/new'),
      outcome: 'ok',
      id: 7,
      headers: { 'content-type': 'text/html' },
      body: Buffer.from('<title>Café</title>'),
    },
    { outcome: 'redirect', redirectTo: server.url('/new'), body: null },
    { url: server.url('/private'), status: 404 },
    { url: 'no url', outcome: 'failed', reason: 'bad-url' },
  ]);
  t.deepEqual(server.log.map(({ path }) => path).sort(), ['/new', '/old', '/private']);
  t.notThrows(() => JSON.stringify(records));
  t.like(await run([server.url('/new')], fetchPages(), extract()), [{ title: 'Café', depth: null }]);
  await t.throwsAsync(run([{ link: 1 }], fetchPages()), { message: /^fetchPages: expected a record with a url/ });
});

test('extractLinks alone takes text and bytes, and parsePage gives the same', async (t) => {
  const markup = '<meta charset=windows-1252><title>é</title>hi <a href=x rel=me>there</a>';
  const keep = ['anchors', 'text'];
  const inputs = [markup, Buffer.from(markup, 'latin1'), new Uint8Array(Buffer.from(markup, 'latin1'))];
  for (const body of inputs) {
    const page = parsePage(body, 'http://a.test/d/#top', { keep });
    t.like(page, {
      url: 'http://a.test/d/',
      title: 'é',
      text: 'hi there',
      links: [{ url: 'http://a.test/d/x', text: 'there', rel: 'me' }],
    });
    t.deepEqual(await run([{ url: 'http://a.test/d/', body, id: 1 }], extract({ keep })), [{ ...page, id: 1 }]);
  }
  const others = [
    { url: 'http://a.test/1', status: 404, body: markup },
    { url: 'http://a.test/2', body: '' },
    { url: 'x', body: '' },
  ];
  t.like(await run(others, extract({ keep })), [
    { outcome: 'failed', text: '', links: [] },
    { outcome: 'ok' },
    { reason: 'bad-url' },
  ]);
  t.throws(() => parsePage(markup, 'page.html'), { message: /http or https URL/ });
  await t.throwsAsync(run([{ url: 'http://a.test/', body: {} }], extract()), {
    message: /^body: expected text or bytes/,
  });
});

for (const [name, stages] of Object.entries({
  'a fetcher': (options) => [ownFetcher, extract(options)],
  'an extractor': (options) => [fetchPages(options), ownExtractor],
  'a fetcher and an extractor': () => [
    async function* (visits) {
      for await (const visit of visits) yield* visit.outcome ? [visit] : ownFetcher([visit]);
    },
    ownExtractor,
  ],
})) {
  test(`${name} of one's own gives the same crawl`, async (t) => {
    const options = { sitemaps: true, threads: 1 };
    const [ours, theirs] = [await site(t), await site(t)];
    const local = (pages, { port }) => JSON.stringify(pages.sort(byUrl)).replaceAll(port, 'PORT');
    const expected = await crawl(ours.url(), options).toArray();
    t.is(local(await run(frontier(theirs.url(), options), ...stages(options)), theirs), local(expected, ours));
    t.deepEqual(theirs.paths(), ours.paths());
    t.deepEqual([expected.length, theirs.paths().includes('/private')], [9, false]);
  });
}

test('fields that stages add come out on every page', async (t) => {
  const server = await site(t);
  const before = mapping((visit) => ({ ...visit, asked: visit.url }));
  const after = mapping((record) => Object.assign(record, { bytes: record.body?.length ?? 0 }));
  const pages = await run(frontier(server.url()), before, fetchPages(), after, extract());
  t.deepEqual(
    pages.map(({ asked }) => asked),
    pages.map(({ url }) => url),
  );
  t.like(
    pages.find(({ title }) => title === 'Café'),
    { bytes: 20, lease: undefined, body: undefined },
  );
});

const STUCK = {
  'no extractor': [() => [fetchPages()], /no stage answers the frontier; put extractLinks last/],
  'no fetcher': [() => [extract()], /has no body; put fetchPages/],
  'a fetcher that loses the lease': [
    () => [mapping(({ url }) => ({ url, body: '' })), extract()],
    /keep each record's lease/,
  ],
};
// One after the other, since an extractor that waits in another pipeline makes the frontier more patient.
for (const [name, [stages, message]] of Object.entries(STUCK)) {
  test.serial(`a pipeline with ${name} ends with an error that says why`, async (t) => {
    const server = await serve(t, { '/': linking('/a'), '/a': '' });
    await t.throwsAsync(run(frontier(server.url()), ...stages()), { message });
  });
}

for (const [stages, message] of Object.entries({
  '': /stuck at http.*robots.txt: no stage answers/,
  "fetchPages(), (all) => all.filter(({ url }) => !url.endsWith('/a')), extractLinks(),":
    /stuck at http.*\/a: a stage has dropped it/,
})) {
  test(`a script that has lost a lease does not end silently: ${message}`, async (t) => {
    const server = await serve(t, { '/': linking('/a'), '/a': '' });
    const script = `const { extractLinks, fetchPages, frontier } = await import('${LIBRARY}');
      await stream.promises.pipeline(frontier('${server.url()}'), ${stages} (all) => all.toArray());`;
    const { status, stderr } = await start(t, process.execPath, ['--input-type=module', '-e', script]).done;
    t.regex(stderr, message);
    t.is(status, 1);
  });
}

test('pages that come round again are not taken for answers', async (t) => {
  const server = await serve(t, { '/': `<title>new</title>${linking('/gone')}` });
  const old = parsePage('old', server.url(), { keep: ['text'] });
  await t.throwsAsync(run([old], extract()), { message: /has no body/ });
  t.like(await run([{ ...old, id: 1 }], fetchPages(), extract()), [{ title: 'new', text: undefined, id: 1 }]);
  const settle = (records) => records.flatMap((it) => it.lease.settle({ ...it, ...parsePage(it.body ?? '', it.url) }));
  t.like(await run(frontier(server.url()), fetchPages(), settle), [
    { title: 'new' },
    { outcome: 'failed', status: 404 },
  ]);
});

test('next fills in what a hook leaves out, and a body without a type is still sniffed', async (t) => {
  const server = await serve(t, { '/': linking('/bytes'), '/bytes': reply(200, {}, '\0\x01') });
  const fetch = ({ url }, next) => next({ url }).then((it) => ({ ...it, headers: { ...it.headers } }));
  t.like(await crawled(server.url(), { fetch }), { '/': { outcome: 'ok' }, '/bytes': { reason: 'not-html' } });
});

test('a slow stage is not taken for a stuck one', async (t) => {
  const server = await serve(t, { '/': '' });
  const slowly = (record) => setTimeout(4000, record);
  const pipelines = [
    [fetchPages(), mapping(slowly), ownExtractor],
    [
      fetchPages(),
      new PassThrough({ objectMode: true }),
      (records) => records.map(slowly, { concurrency: 4 }),
      extract(),
    ],
    [
      fetchPages(),
      new Transform({ objectMode: true, transform: (record, _, done) => void slowly().then(() => done(null, record)) }),
      ownExtractor,
    ],
    [fetchPages(), (records) => records.flatMap((record) => record.lease.settle(slowly({})), { concurrency: 4 })],
  ];
  const results = await Promise.all(
    pipelines.map((stages) => run(frontier(server.url(), { timeoutMs: 500, retries: 9 }), ...stages)),
  );
  t.like(
    results.flat(),
    Array.from(pipelines, () => ({ outcome: 'ok' })),
  );
});

test('fetch can make up a whole site, robots.txt and sitemaps included', async (t) => {
  const responses = {
    '/robots.txt': { body: 'User-agent: *\nDisallow: /no' },
    '/sitemap.xml': { body: gzipSync('http://a.test/listed') },
    '/': {
      headers: { 'Content-Type': 'text/html; charset=latin1' },
      body: `<title>é€</title>${linking('/no', '/old', '/big', '/json')}`,
    },
    '/old': { status: 301, headers: new Headers({ location: 'listed' }) },
    '/listed': { body: '' },
    '/big': { body: 'x'.repeat(2000) },
    '/json': { headers: { 'content-type': 'application/json' }, body: '{}' },
  };
  const pages = await crawled('http://a.test/', {
    sitemaps: true,
    maxBodyBytes: 1000,
    fetch: ({ url }) => responses[new URL(url).pathname],
  });
  t.is(pages['/'].title, 'é€');
  t.deepEqual(Object.fromEntries(Object.entries(pages).map(([path, page]) => [path, ending(page).join()])), {
    '/': 'ok,200,',
    '/listed': 'ok,200,',
    '/no': 'skipped,,robots',
    '/old': 'redirect,301,',
    '/big': 'failed,200,too-large',
    '/json': 'skipped,200,not-html',
  });
});

test('fetch signs and reroutes every request, and changes nothing else', async (t) => {
  const [direct, mirror] = [await site(t), await site(t)];
  const bodies = {};
  async function fetch(request, next) {
    const { pathname } = new URL(request.url);
    const response = await next({
      ...request,
      url: mirror.url(pathname),
      headers: { ...request.headers, 'X-Sign': `${request.method} ${pathname}` },
    });
    bodies[pathname] = String(response.body);
    return response;
  }
  const endings = (pages) =>
    Object.entries(pages)
      .map(([path, page]) => [path, page.title, ...ending(page)].join())
      .sort();
  t.deepEqual(endings(await crawled('http://a.test/', { fetch })), endings(await crawled(direct.url())));
  t.deepEqual(
    mirror.log.map(({ headers }) => headers['x-sign']),
    mirror.log.map(({ path }) => `GET ${path}`),
  );
  t.regex(bodies['/robots.txt'], /Disallow/);
  t.regex(bodies['/file'], /never/);
  const denied = await crawled('http://a.test/', { fetch, privateAddresses: 'deny' });
  t.is(denied['/'].reason, 'private-address');
});

test("a failure of the network is the URL's, and a throw in fetch the stream's", async (t) => {
  const [url, options] = [`http://127.0.0.1:${await closedPort()}/`, { retries: 0, ignoreRobots: true }];
  t.like(await crawled(url, { ...options, fetch: (request, next) => next(request) }), {
    '/': { reason: 'connection' },
  });
  const fallBack = (request, next) => next(request).catch(({ reason }) => ({ body: `<title>${reason}</title>` }));
  t.like(await crawled(url, { ...options, fetch: fallBack }), { '/': { title: 'connection' } });
  for (const [fetch, message] of [
    [() => Promise.reject(new Error('mine')), 'mine'],
    [() => {}, /^fetch: expected { status, headers, body }/],
    [() => ({ status: '200' }), /^status: expected an HTTP status/],
    [(request, next) => next({ ...request, headers: { 'x-a': 'b\r\nx-c: d' } }), /^fetch: the header "x-a"/],
  ])
    await t.throwsAsync(crawled(url, { ...options, fetch }), { message });
});

test('stopSignal ends a crawl normally, even while fetch hangs', async (t) => {
  const server = await serve(t, { '/': html(linking('/hang', '/hook')), '/hang': hang });
  const stopper = new AbortController();
  const fetch = (request, next) => (request.url.endsWith('/hook') ? new Promise(() => {}) : next(request));
  const pages = crawled(server.url(), { fetch, stopSignal: stopper.signal });
  await until(() => server.paths().includes('/hang'));
  stopper.abort();
  t.deepEqual(Object.keys(await pages), ['/']);
});

test("a script writes the command's files", async (t) => {
  const [server, out] = [await serve(t, { '/': linking('/a', '/gone'), '/a': '' }), scratch(t)];
  const state = join(out, 'crawl.db');
  await crawled(server.url(), { state });
  const paths = await writeResults(state, { out, write: ['broken'], damping: 0.5 });
  const command = await cli(t, [server.url(), '--write', 'broken', '--damping', '0.5']);
  t.is(paths.length, 4);
  for (const path of paths) t.is(readFileSync(path, 'utf8'), command.read(path.slice(out.length)));
  await t.throwsAsync(writeResults(state, { write: ['all'] }), { message: /^write: expected links, / });
});
