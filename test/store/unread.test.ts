import { once } from 'node:events';
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { crawlWithin } from '../../lib/crawl/crawl.js';
import { crawl, extractLinks, fetchPages, frontier, readState } from '../../lib/index.js';
import { cli, scratch, startStalling } from '../support/run.js';
import { linking, redirect, serve } from '../support/server.js';
import { watchedRun } from '../support/standstill.js';
import { stateKinds } from '../support/states.js';

const PAGES = 150;
const urlsOf = (pages) => pages.map(({ url }) => url).sort();
/** With this many requests, a crawl has run well ahead of its reader. */
const AHEAD = 81;

async function prepare(t, kind, filler = '') {
  const paths = Array.from({ length: PAGES }, (_, at) => `/${at}`);
  const site = await serve(t, (path) => {
    if (path === '/') return linking('/old', '/gone', 'http://out.test:PORT/1', ...paths);
    return path === '/old' ? redirect('/0') : /\d/.test(path) ? `<title>${path}</title>${filler}word` : undefined;
  });
  const options = {
    state: kind.fresh(scratch(t)),
    threads: 1,
    resolve: site.resolve,
    checkLinks: true,
    keep: ['text'],
  };
  const stored = async () => urlsOf(await readState(options.state).toArray());
  return {
    site,
    options,
    stored,
    all: [...['/', '/old', '/gone', ...paths].map((path) => site.url(path)), site.url('/1', 'out.test')].sort(),
  };
}

for (const kind of stateKinds()) {
  kind.test('after a break or a throw, the next loop starts with what the last did not finish', async (t) => {
    const { site, options, stored, all } = await prepare(t, kind);
    const finished = [];
    const { context, standstill } = watchedRun();
    for await (const page of crawlWithin(site.url(), options, context)) {
      if (finished.length === 5) {
        await standstill(AHEAD);
        break;
      }
      finished.push(page);
    }
    const ahead = (await stored()).filter((url) => !urlsOf(finished).includes(url));
    t.true(ahead.length > 50);
    await t.throwsAsync(
      async () => {
        for await (const page of crawl(site.url(), options)) {
          if (finished.length === 5 + ahead.length) throw new Error('mine');
          finished.push(page);
        }
      },
      { message: 'mine' },
    );
    t.deepEqual(urlsOf(finished.slice(5)), ahead);
    for await (const page of crawl(site.url(), options)) finished.push(page);
    t.deepEqual(urlsOf(finished), all);
    t.deepEqual(await crawl(site.url(), options).toArray(), []);
    const unbroken = await crawl(site.url(), { ...options, state: undefined }).toArray();
    const sorted = (pages) => pages.toSorted((a, b) => (a.url < b.url ? -1 : 1));
    t.deepEqual(sorted(finished), sorted(unbroken));
  });

  kind.test('a break at the very last page does not lose it', async (t) => {
    const { site, options, all } = await prepare(t, kind);
    const pages = [];
    const { context, standstill } = watchedRun();
    for await (const page of crawlWithin(site.url(), options, context)) {
      if (pages.push(page) < all.length) continue;
      await standstill(0);
      break;
    }
    t.deepEqual(await crawl(site.url(), options).toArray(), pages.slice(-1));
  });

  kind.test('the same holds for stages joined by hand, with their fields', async (t) => {
    const { site, options, all } = await prepare(t, kind);
    const finished = [];
    async function* measure(records) {
      for await (const record of records)
        yield { ...record, bytes: record.outcome === 'ok' ? record.body.length : 0, big: 1n };
    }
    const run = (limit) => {
      const write = (page, _, done) =>
        void setTimeout(limit < 99 ? 50 : 0).then(() =>
          done(finished.length < limit ? void finished.push(page) : new Error('full')),
        );
      const sink = new Writable({ objectMode: true, highWaterMark: 1, write });
      return pipeline(frontier(site.url(), options), fetchPages(options), measure, extractLinks(options), sink);
    };
    await t.throwsAsync(run(9), { message: 'full' });
    const warnings = [];
    const onlyPages = (records) =>
      records.flatMap((it) => (it.reason === 'stored' ? it.lease.skip().then(() => []) : [it]));
    const stages = [
      frontier(site.url(), { ...options, onWarning: (it) => warnings.push(it) }),
      fetchPages(options),
      onlyPages,
      measure,
    ];
    await pipeline(...stages, extractLinks(options), (pages) => pages.forEach((page) => finished.push(page)));
    t.regex(warnings[0], /let records with the reason 'stored' pass/);
    await run(Infinity);
    t.deepEqual(urlsOf(finished), all);
    t.deepEqual(
      finished.filter(({ outcome, bytes, text }) => outcome === 'ok' && !(bytes > 0 && text)),
      [],
    );
  });

  kind.test('--ndjson prints after a kill what its reader had not taken', async (t) => {
    const { site, options, all } = await prepare(t, kind, linking(...Array.from({ length: 90 }, (_, at) => `/${at}`)));
    const args = [
      site.url(),
      '--state',
      options.state,
      '--ndjson',
      '--check-links',
      '--lease',
      '1s',
      '--write',
      'links',
      ...site.flags,
    ];
    const killed = startStalling(t, args, 'SIGKILL', AHEAD);
    await once(killed.child, 'exit');
    killed.child.stdout.resume();
    const printed = ({ stdout }) =>
      stdout
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line));
    const before = printed(await killed.done);
    t.true(before.length < site.paths().length - 20);
    t.deepEqual([...new Set(urlsOf([...before, ...printed(await cli(t, args))]))], all);
    t.is((await cli(t, args)).stdout, '');
  });
}
