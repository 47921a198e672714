import { readdirSync } from 'node:fs';
import test from 'ava';
import { BIN, cli, start, startCli, startStalling } from '../support/run.js';
import { hang, linking, redirect, serve, until } from '../support/server.js';

const endless = (path) => linking(`${path}a`, `${path}b`);

test.serial('piped seeds become ranked domains and pages', async (t) => {
  const site = await serve(
    t,
    (path, host) =>
      ({
        'a.test/': `<title>=1+1</title>${linking('/old', '/gone', '/out')}`,
        'a.test/old': redirect('/new', 301),
        'a.test/new': '<title>New, "improved"</title>',
        'a.test/out': redirect(site.url('/', 'c.test')),
        'b.test/': '<a href="http://a.test:PORT/" rel=me>-A</a>',
      })[host + path],
  );
  const stdin = `${site.url('/', 'a.test')}\nnot a seed\n${site.url('/', 'b.test')}`;
  const run = await cli(
    t,
    [...site.flags, '--out', 'x/y', '--write', 'links,edges', '--write', 'stats', '--iterations', '1'],
    { stdin },
  );
  const read = (name) => run.read(`x/y/${name}`).replaceAll(`.test:${site.port}`, '').split('\n').slice(0, -1);

  t.like(run, { status: 0, stdout: '' });
  t.deepEqual(read('crawled_pages.csv'), ['domain,outgoing_links,visit_count', 'a,1,2', 'b,1,1', 'c,0,0']);
  t.deepEqual(read('pagerank_results.csv'), ['domain,pagerank_score', 'a,0.427778', 'c,0.427778', 'b,0.144444']);
  t.deepEqual(read('pages.csv'), [
    'url,outcome,status,depth,title,inlinks,outlinks,pagerank,redirect_to,reason',
    "http://a/,ok,200,0,'=1+1,1,1,0.427778,,",
    'http://a/new,ok,200,1,"New, ""improved""",1,0,0.427778,,',
    'http://b/,ok,200,0,,0,1,0.144444,,',
    'http://a/gone,failed,404,1,,,,,,http-status',
    'http://a/old,redirect,301,1,,,,,http://a/new,',
    'http://a/out,redirect,302,1,,,,,http://c/,',
  ]);
  t.deepEqual(read('domain_links.csv'), ['source,target', 'a,c', 'b,a']);
  t.deepEqual(read('links.csv').toSpliced(2, 2), [
    'source,target,text,rel',
    'http://a/,http://a/old,link,',
    "http://b/,http://a/,'-A,me",
  ]);
  const stats = JSON.parse(run.read('x/y/stats.json'));
  t.like(stats, {
    outcomes: { ok: 3, redirect: 2, failed: 1, skipped: 0 },
    statuses: { 200: 3, 404: 1 },
    reasons: { 'http-status': 1 },
  });
  t.true(stats.bytes > 0 && stats.latencyMs.p50 > 0 && stats.stageMs.fetch > 0);
  t.regex(
    run.stderr,
    /stdin: line 2: "not a seed"[^]*Crawled 3 pages on 2 domains[^]*Best domains[^]*Wrote x.y.crawled_pages.csv/,
  );
});

test.serial(
  'one domain shows the best pages and a hint; --verbose and --ndjson give a line for each URL',
  async (t) => {
    const site = await serve(t, { '/': linking('/1'), '/1': '' });
    const run = await cli(t, [site.url(), '--verbose', '--ndjson']);
    t.deepEqual(
      run.stdout
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line).url),
      [site.url(), site.url('/1')],
    );
    t.regex(run.stderr, /^ok +200 http\S+\nok +200 http\S+\nCrawled[^]*Best pages[^]*--scope all --max-pages N/);
  },
);

test.serial('the short form crosses domains, and combines with options', async (t) => {
  const site = await serve(t, (_path, host) => linking(`http://x${host}:PORT/`));
  t.like(await cli(t, [site.url('/', 'a.test'), '3', '2', ...site.flags, '--quiet']), { status: 0, stderr: '' });
  t.deepEqual(site.places(), ['a.test/', 'xa.test/', 'xxa.test/']);
});

test.serial('a config file gives options, and flags win', async (t) => {
  const site = await serve(t, endless);
  const config = {
    maxPages: 9,
    timeout: '5s',
    maxBodyBytes: 5000,
    exclude: ['b'],
    write: 'edges',
    seeds: 'seeds.txt',
    quiet: true,
  };
  const files = { 'c.json': `\ufeff${JSON.stringify(config)}`, 'seeds.txt': site.url() };
  const run = await cli(t, ['--config', 'c.json', '--max-pages', '3'], { files });
  t.like(run, { status: 0, stderr: '' });
  t.deepEqual(site.paths(), ['/', '/a', '/aa']);
  t.is(run.read('domain_links.csv'), 'source,target\n');
});

test.serial('a limit ends the command while stdin is open, and a seed beyond it is still a domain', async (t) => {
  const site = await serve(t, () => '');
  const run = startCli(t, [...site.flags, '--max-pages', '1'], { stdin: null });
  run.child.stdin.write(`${site.url('/', 'a.test')}\n${site.url('/', 'b.test')}\n`);
  t.is((await run.done).status, 0);
  t.deepEqual(
    (await run.rows('crawled_pages.csv')).map((row) => row.visit_count),
    ['1', '0'],
  );
});

test.serial('more than 1,000 seeds without a limit get one warning', async (t) => {
  const site = await serve(t, () => '');
  const warnings = async (count, ...flags) =>
    (await cli(t, flags, { stdin: `${site.url()}\n`.repeat(count) })).stderr.match(/no limit/g);
  t.deepEqual(
    [await warnings(3000), await warnings(1000), await warnings(3000, '--max-depth', '0')],
    [['no limit'], null, null],
  );
});

test.serial('a crawl without a page says why, exits 1 and replaces nothing', async (t) => {
  const site = await serve(t, {});
  const run = await cli(t, [site.url(), '--quiet'], { files: { 'pages.csv': 'old' } });
  t.like(run, {
    status: 1,
    stderr: `crawlrank: no page was crawled; ${site.url()}: status 404 (the server has no such page). Correct the address, redirect it, or remove what points to it.\n`,
  });
  t.deepEqual([readdirSync(run.cwd), run.read('pages.csv')], [['pages.csv'], 'old']);
  t.like(await (await cli(t, [site.url()])).rows('pages.csv'), [{ outcome: 'failed', status: '404' }]);
});

test.serial('an output folder that cannot be written is found before the first request', async (t) => {
  const site = await serve(t, () => '');
  const run = await cli(t, [site.url(), '--out', 'file/sub'], { files: { file: '' } });
  t.like(run, { status: 1, stderr: 'crawlrank: --out: cannot write to file/sub: not a directory\n' });
  t.deepEqual(site.log, []);
});

for (const [signal, status] of Object.entries({ SIGINT: 130, SIGTERM: 143 })) {
  test.serial(`${signal} writes the results so far`, async (t) => {
    const site = await serve(t, { '/': linking('/hang'), '/hang': hang });
    const run = startCli(t, [site.url(), '--timeout', '0']);
    await until(() => site.paths().includes('/hang'));
    run.child.kill(signal);
    t.is((await run.done).status, status);
    t.deepEqual(
      (await run.rows('pages.csv')).map((row) => row.url),
      [site.url()],
    );
  });
}

test.serial('a second signal leaves at once', async (t) => {
  const site = await serve(t, { '/': linking('/hang'), '/hang': hang });
  // A signal from outside may wait for a core while the files are written. One that a process sends to itself does not.
  const again = `data:text/javascript,process.once('SIGINT', () => process.kill(process.pid, 'SIGTERM'))`;
  const run = start(t, process.execPath, ['--import', again, BIN, site.url()]);
  await until(() => site.paths().includes('/hang'));
  run.child.kill('SIGINT');
  t.is((await run.done).status, 143);
  // As after a kill, a temporary file may stay until the next run.
  t.deepEqual(
    readdirSync(run.cwd).filter((name) => !name.endsWith('.tmp')),
    [],
  );
});

test.serial('a stalled stdout holds the crawl back, but not Ctrl-C', async (t) => {
  const site = await serve(t, endless);
  const run = startStalling(t, [site.url(), '--ndjson'], 'SIGINT', 111);
  await until(() => run.child.exitCode !== null);
  t.is(run.child.exitCode, 130);
  t.true((await run.rows('pages.csv')).length > 100);
});

test.serial('a closed stdout ends the crawl quietly', async (t) => {
  const site = await serve(t, endless);
  const script = `set -o pipefail; "${process.execPath}" "${BIN}" ${site.url()} --ndjson | head -n 1`;
  const run = await start(t, 'bash', ['-c', script], { files: { 'pages.csv': 'old' } }).done;
  t.like(run, { status: 0, stderr: '' });
  t.deepEqual([JSON.parse(run.stdout).url, run.read('pages.csv')], [site.url(), 'old']);
});
