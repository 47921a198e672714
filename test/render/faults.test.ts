import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { app, json, RENDER, rendering, renderingLightly, targets } from '../support/apps.js';
import { executablePath, renderTest } from '../support/browser.js';
import { cli, crawled, ending, LIBRARY, scratch, start, startCli } from '../support/run.js';
import { hang, linking, serve, until } from '../support/server.js';

/** The processes of a browser name its profile, which lies in the temporary folder. */
function browsersIn(folder) {
  const lines = execFileSync('ps', ['-e', '-ww', '-o', 'pid=,args='], { encoding: 'utf8' }).split('\n');
  return lines.filter((line) => line.includes(`--user-data-dir=${folder}`));
}

const endless = (t) =>
  serve(t, (path) =>
    path === '/robots.txt' ? undefined : app(`document.title = 'Made'; link('/${Number(path.slice(1)) + 1}')`),
  );

renderTest('a page that never ends costs that page alone', async (t) => {
  const start = `document.title = 'Started';`;
  const bad = {
    '/poll': app(`${start} setInterval(() => fetch('/data'), 10)`),
    '/poll-anew': app(
      `${start} for (;;) await fetch('/data?' + Math.random()).catch(() => new Promise((go) => setTimeout(go, 100)))`,
    ),
    '/long-poll': app(`${start} fetch('/hang'); setTimeout(() => link('/timer'), 100)`),
    '/socket': app(`${start} new WebSocket('ws://127.0.0.1:PORT/socket')`),
    '/alert': app(`${start} while (true) alert(1)`),
    '/loop': app(`${start} while (true);`),
    '/loops': app(`${start} setInterval(() => { while (true); })`),
    '/unload': app(`${start} onpagehide = onbeforeunload = () => { while (true); }`),
  };
  const site = await serve(t, (path) => {
    if (path === '/') return linking(...Object.keys(bad), '/memory', '/blank', '/good');
    if (path === '/memory') return app(`const kept = []; for (;;) kept.push(new Array(1e6).fill(0.5))`);
    if (path === '/blank') return app(`location = 'about:blank'`);
    if (path.startsWith('/data')) return json(1);
    return path === '/hang' ? hang : (bad[path] ?? app(`document.title = 'Good'`));
  });
  const options = rendering({ renderTimeoutMs: 3000, ignoreRobots: true });
  const pages = await crawled(site.url(), options);
  for (const path of Object.keys(bad)) t.like(pages[path], { outcome: 'ok', title: 'Started' }, path);
  t.deepEqual(targets(pages['/long-poll']), ['/timer']);
  t.true(pages['/memory'].outcome === 'ok' || pages['/memory'].reason === 'unreadable');
  t.deepEqual(ending(pages['/blank']), ['failed', 200, 'unreadable']);
  t.is(pages['/good'].title, 'Good');
  for (const path of ['/long-poll', '/loop', '/memory'])
    t.true(
      options.warnings.some((it) => it.startsWith(`${site.url(path)}: `)),
      path,
    );
  t.is(site.paths().filter((path) => path === '/data').length, 3);
});

renderTest('a tab that is given up takes its process along', async (t) => {
  const hosts = Array.from({ length: 12 }, (_, at) => `site${at}.test`);
  const site = await serve(t, (_, host) =>
    host === 'last.test' ? hang : app(host === hosts[0] ? 'for (;;) try { for (;;); } finally { continue; }' : ''),
  );
  const [TMPDIR, seeds] = [scratch(t), [...hosts, 'last.test'].map((host) => site.url('/', host))];
  const flags = [
    '--ignore-robots',
    '--ndjson',
    '--render-concurrency',
    '1',
    '--render-timeout',
    '2s',
    ...site.flags,
    ...RENDER,
  ];
  const run = startCli(t, [...seeds, ...flags], { env: { TMPDIR } });
  await until(() => run.stdout.split('\n').length > hosts.length);
  // The browser has a few of its own.
  await until(() => browsersIn(TMPDIR).filter((line) => line.includes('--type=renderer')).length < 6);
  t.is(run.child.exitCode, null);
});

renderTest('a page that grows past the size limit fails', async (t) => {
  const site = await serve(t, { '/': app(`document.body.append('é'.repeat(3000))`) });
  t.deepEqual(ending((await crawled(site.url(), renderingLightly({ maxBodyBytes: 5000 })))['/']), [
    'failed',
    200,
    'too-large',
  ]);
});

renderTest('a browser that is killed is started again, and no page is lost', async (t) => {
  const [site, TMPDIR] = [await endless(t), scratch(t)];
  const run = startCli(t, [site.url('/0'), '--max-pages', '12', ...RENDER], { env: { TMPDIR } });
  await until(() => site.paths().length >= 4);
  process.kill(Number.parseInt(browsersIn(TMPDIR).find((line) => !line.includes('--type='))), 'SIGKILL');
  t.is((await run.done).status, 0);
  t.deepEqual(
    (await run.rows('pages.csv')).filter(({ outcome }) => outcome).map(({ title }) => title),
    Array(12).fill('Made'),
  );
  await until(() => browsersIn(TMPDIR).length === 0);
});

for (const signal of ['SIGINT', 'SIGKILL'])
  renderTest(`${signal} leaves no browser, and no page that is half rendered`, async (t) => {
    let isStuck = true;
    const site = await serve(t, (path) => {
      if (path === '/') return app(`await fetch('/data'); document.title = 'Whole'`, linking('/loop'));
      if (path === '/loop')
        return isStuck ? app(`fetch('/looping'); setTimeout(() => { while (true); })`) : '<title>Whole</title>';
      return path === '/data' && isStuck ? hang : json(1);
    });
    const TMPDIR = scratch(t);
    const args = [
      site.url(),
      site.url('/loop'),
      '--state',
      'c.db',
      '--render-timeout',
      '1h',
      '--ignore-robots',
      ...RENDER,
    ];
    const run = startCli(t, args, { env: { TMPDIR } });
    await until(() => ['/data', '/looping'].every((path) => site.paths().includes(path)));
    t.not(browsersIn(TMPDIR).length, 0);
    run.child.kill(signal);
    await run.done;
    await until(() => browsersIn(TMPDIR).length === 0);
    if (signal === 'SIGINT') t.deepEqual(readdirSync(TMPDIR), []);
    isStuck = false;
    const resumed = await cli(t, args, { cwd: run.cwd });
    t.deepEqual(
      (await resumed.rows('pages.csv')).map(({ title }) => title),
      ['Whole', 'Whole'],
    );
  });

renderTest('after a break the browser is gone, and the script ends by itself', async (t) => {
  const [site, TMPDIR] = [await endless(t), scratch(t)];
  const code = `import { crawl } from '${LIBRARY}';
    for await (const page of crawl('${site.url('/0')}', { render: 'always', browser: '${executablePath}' })) { console.log(page.title); break; }`;
  const run = await start(t, process.execPath, ['--input-type=module', '-e', code], { env: { TMPDIR } }).done;
  t.like(run, { status: 0, stdout: 'Made\n' });
  await until(() => browsersIn(TMPDIR).length === 0);
  t.deepEqual(readdirSync(TMPDIR), []);
});
