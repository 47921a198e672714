import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { gzipSync } from 'node:zlib';
import test from 'ava';
import { crawlWithin } from '../../lib/crawl/crawl.js';
import {
  crawl,
  extractLinks,
  fetchPages,
  frontier,
  readCache,
  readWarc,
  renderPages,
  savePages,
} from '../../lib/index.js';
import { cli, crawled, ending, ROOT, scratch, start } from '../support/run.js';
import { inTurn, linking, redirect, reply, serve } from '../support/server.js';
import { watchedRun } from '../support/standstill.js';
import { memory, stateKinds } from '../support/states.js';

// It is larger than what is read of an unwanted body, and would give a link if it were parsed.
const PDF = Buffer.concat([Buffer.from(`%PDF ${linking('/inside')}`), randomBytes(100_000)]);
const accept = 'application/pdf';
const typed = (type, body = PDF, more = {}) => reply(200, { 'content-type': type, ...more }, body);
const SITE = { '/': linking('/a.pdf', '/b.zip'), '/a.pdf': typed(accept), '/b.zip': typed('application/zip') };
const NOT_HTML = ['skipped', 200, 'not-html'];
const kinds = stateKinds();

function assertFile(t, page) {
  t.deepEqual([...ending(page), page.links], ['file', 200, null, []]);
  t.true(PDF.equals(page.body));
}

async function through(...stages) {
  const pages = [];
  await pipeline(...stages, async (records) => {
    for await (const record of records) pages.push(record);
  });
  return pages.find(({ url }) => url.endsWith('.pdf'));
}

test.serial('accepted types come whole, within the limit, and pages stay pages', async (t) => {
  const routes = {
    '/zipped': typed('Application/PDF; q=1', gzipSync(PDF), { 'content-encoding': 'gzip' }),
    '/image': typed('image/png'),
    '/other': typed('application/zip'),
    '/large': typed(accept, Buffer.alloc(200_001)),
    '/cut': (_, response) =>
      response.writeHead(200, { 'content-type': accept }).write('</html>', () => response.destroy()),
  };
  const site = await serve(t, { ...routes, '/': linking(...Object.keys(routes)) });
  const options = { accept: [accept, 'IMAGE/*', 'text/*'], maxBodyBytes: 200_000, retries: 0, patienceMs: 0 };
  const pages = await crawled(site.url(), options);
  assertFile(t, pages['/zipped']);
  assertFile(t, pages['/image']);
  t.deepEqual(ending(pages['/other']), NOT_HTML);
  t.deepEqual([pages['/large'].reason, pages['/cut'].reason], ['too-large', 'connection']);
  t.deepEqual([pages['/'].outcome, 'body' in pages['/'], pages['/inside']], ['ok', false, undefined]);
});

test.serial('what is no media type is refused', async (t) => {
  for (const type of ['pdf', '.pdf', '*.pdf', 'image/', ''])
    t.throws(() => crawl([], { accept: type }), { message: /accept: expected a media type, such as application\/pdf/ });
  t.regex((await cli(t, ['--accept', 'pdf'])).stderr, /--accept: expected a media type/);
});

test.serial('a body without a type counts as octet-stream, through the hook too', async (t) => {
  const site = await serve(t, { '/': linking('/a', '/b'), '/a': reply(200, {}, PDF), '/b': reply(200, {}, '<p>') });
  for (const fetch of [undefined, (request, next) => next(request)]) {
    const pages = await crawled(site.url(), { accept: 'application/octet-stream', fetch });
    assertFile(t, pages['/a']);
    t.is(pages['/b'].outcome, 'ok');
  }
});

test.serial('a folder gives files by their extensions', async (t) => {
  const folder = scratch(t, { 'index.html': linking('a.PDF', 'b.zip'), 'a.PDF': PDF, 'b.zip': PDF });
  const pages = await crawled(folder, { accept: [accept, 'application/octet-stream'] });
  assertFile(t, pages['/a.PDF']);
  t.deepEqual(ending(pages['/b.zip']), NOT_HTML);
});

test.serial('files pass the hook, stages alone, and a fetcher or an extractor of your own', async (t) => {
  const site = await serve(t, SITE);
  const options = { accept, threads: 1, ignoreRobots: true };
  const [url, made] = [site.url('/a.pdf'), { status: 200, headers: { 'content-type': accept }, body: PDF }];
  const ownFetcher = Duplex.from(async function* (visits) {
    for await (const visit of visits) yield { ...visit, ...made };
  });
  async function* ownExtractor(records) {
    for await (const record of records) yield* await record.lease.settle(record);
  }
  assertFile(t, await through(crawl(url, { ...options, fetch: (request, next) => next(request) })));
  assertFile(t, await through(crawl(url, { ...options, fetch: () => made })));
  assertFile(t, await through([url], fetchPages(options), extractLinks()));
  assertFile(t, await through([{ url, ...made }], extractLinks(options)));
  assertFile(t, await through(frontier(url), fetchPages(options), extractLinks()));
  assertFile(t, await through(frontier(url, options), ownFetcher, extractLinks(options)));
  assertFile(t, await through(frontier(url, options), fetchPages(options), ownExtractor));
  // No browser starts, so any program can stand for one.
  const rendering = renderPages({ browser: process.execPath });
  assertFile(t, await through(frontier(url, options), fetchPages(options), rendering, extractLinks(options)));
});

test.serial('saved and archived files are whole, and are never read as pages', async (t) => {
  const site = await serve(t, SITE);
  const [cache, raw, warc] = [scratch(t), scratch(t), join(scratch(t), 'a.warc.gz')];
  const { hash } = (await crawled(site.url(), { accept, cache, warc }))['/a.pdf'];
  t.true(PDF.equals(readFileSync(join(cache, readdirSync(cache)[0], hash))));
  await through(crawl(site.url('/a.pdf'), { accept }), savePages(raw));
  t.is(await through(readCache(cache)), undefined);
  t.is(await through(readCache(raw)), undefined);
  assertFile(t, await through(readCache(cache, { accept })));
  assertFile(t, await through(readWarc(warc, { accept })));
  t.deepEqual(ending(await through(readWarc(warc))), NOT_HTML);
  t.deepEqual(ending((await crawled(site.url(), { cache }))['/a.pdf']), NOT_HTML);
  const cached = (await crawled(site.url(), { accept, cache }))['/a.pdf'];
  assertFile(t, cached);
  t.true(cached.cached);
});

test.serial('bodies that wait for the reader hold the crawl back', async (t) => {
  const paths = Array.from({ length: 60 }, (_, at) => `/${at}`);
  const large = typed(accept, Buffer.alloc(4 * 2 ** 20));
  const site = await serve(t, (path) => (path === '/' ? linking(...paths) : large));
  const { context, standstill } = watchedRun();
  for await (const _ of crawlWithin(site.url(), { accept, threads: 1, ignoreRobots: true }, context)) {
    await standstill(5);
    t.true(site.log.length < 25);
    break;
  }
});

for (const kind of [memory, ...kinds]) {
  kind.test('a file is counted, takes no page of the budget, has no rank, and is a good target', async (t) => {
    const routes = { '/': linking('/a.pdf', '/old', '/next'), '/old': redirect('/a.pdf'), '/next': linking('/more') };
    const site = await serve(t, { ...SITE, ...routes, '/more': '' });
    const cwd = scratch(t, { 'c.json': JSON.stringify({ accept: [accept] }) });
    const state = kind.fresh(cwd);
    const flags = '--config c.json --ndjson --max-pages 3 --host-concurrency 1 --audit --fail-on error'.split(' ');
    const args = [site.url(), ...flags, '--write', 'stats,report', ...(state ? ['--state', state] : [])];
    const run = await cli(t, args, { cwd });
    t.is(run.status, 0, run.stderr);
    t.regex(run.stderr, /3 pages on 1 domain and 1 file/);
    t.regex(run.stdout, /"outcome":"file"/);
    t.notRegex(run.stdout, /"body"/);
    t.is(JSON.parse(run.read('stats.json')).outcomes.file, 1);
    t.like(
      (await run.rows('pages.csv')).find(({ outcome }) => outcome === 'file'),
      { url: site.url('/a.pdf'), pagerank: '' },
    );
    if (state) t.regex((await cli(t, ['why', state, site.url('/a.pdf')])).stdout, /It is a file/);
  });
}

for (const kind of kinds) {
  kind.test('a resume keeps the types, and gives a file that its reader missed without a request', async (t) => {
    const site = await serve(t, { ...SITE, '/c.pdf': typed(accept) });
    const state = kind.fresh(scratch(t));
    for await (const page of crawl(site.url(), { accept, state })) if (page.outcome === 'file') break;
    const pages = await crawled([site.url(), site.url('/c.pdf')], { state });
    assertFile(t, pages['/a.pdf']);
    assertFile(t, pages['/c.pdf']);
    t.is(site.paths().filter((path) => path === '/a.pdf').length, 1);
    await t.throwsAsync(crawled(site.url(), { state, accept: 'image/*' }), { message: /--accept was application/ });
  });

  kind.test('a recrawl gets a file again, and keeps it through a failure that may pass', async (t) => {
    const site = await serve(t, { ...SITE, '/a.pdf': inTurn(typed(accept), typed(accept), reply(403)) });
    const state = kind.fresh(scratch(t));
    await crawled(site.url(), { accept, state });
    const recrawl = () => cli(t, ['recrawl', state, '--all', '--ndjson']);
    t.regex((await recrawl()).stdout, /a\.pdf","outcome":"file"/);
    t.regex((await recrawl()).read('pages.csv'), /a\.pdf,file,200/);
  });
}

test.serial('a crawl of files alone succeeds', async (t) => {
  const site = await serve(t, SITE);
  const run = await cli(t, [site.url('/a.pdf'), '--accept', 'image/*,Application/PDF']);
  t.is(run.status, 0, run.stderr);
  t.regex(run.read('pages.csv'), /a\.pdf,file,200/);
});

test.serial('in the published types, a test of the outcome shows that a file has its body', async (t) => {
  const flags = '--ignoreConfig --noEmit --strict --module nodenext --target es2023 --types node'.split(' ');
  const run = await start(t, 'npx', ['tsc', ...flags, 'test/fetch/accept-types.ts'], { cwd: ROOT }).done;
  t.is(run.status, 0, run.stdout);
});
