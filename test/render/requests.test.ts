import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { crawl } from '../../lib/index.js';
import { app, json, rendering, renderingLightly, script, targets } from '../support/apps.js';
import { renderTest } from '../support/browser.js';
import { crawled, scratch } from '../support/run.js';
import { after, gaps, html, linking, redirect, reply, serve, text } from '../support/server.js';

const numbered = (count) => Array.from({ length: count }, (_, at) => `/${at}`);

renderTest('no script reaches a server that the guard refuses, by any way', async (t) => {
  const guarded = await serve(t, () => 'secret');
  let contacts = 0;
  const udp = createSocket('udp4').on('message', () => contacts++);
  await once(udp.bind(0, '127.0.0.1'), 'listening');
  t.teardown(() => udp.close());
  const folder = scratch(t, { 'secret.txt': 'secret' });
  const [at, udpAt] = [`127.0.0.1:${guarded.port}`, `127.0.0.1:${udp.address().port}`];
  const tags = ['prefetch', 'preconnect', 'prerender', 'stylesheet', 'icon', 'manifest'].map(
    (rel) => `<link rel="${rel}" href="http://${at}/">`,
  );
  const rules = JSON.stringify({
    prefetch: [{ urls: [`http://${at}/`, '/speculated'] }],
    prerender: [{ urls: ['/speculated'] }],
  });
  const head = `${tags.join('')}<script type="speculationrules">${rules}</script><script src="http://${at}/a.js"></script>
    <img src="http://${at}/"><img src="/own.png"><video src="/own.mp4" autoplay></video><object data="http://${at}/"></object>
    <style>@font-face { font-family: f; src: url(/own.woff) } body { font-family: f }</style>text`;
  const servers = `[{ urls: ['stun:${udpAt}', 'turn:${at}?transport=tcp'], username: 'u', credential: 'c' }]`;
  const call = (window) =>
    `[${window}].map((it) => new (it.RTCPeerConnection ?? it.webkitRTCPeerConnection)({ iceServers: ${servers} })).map((peer) => [peer.createDataChannel('a'), peer.setLocalDescription()])`;
  const ways = [
    `fetch('http://${at}/', { mode: 'no-cors' })`,
    `fetch('http://localhost:${guarded.port}/', { mode: 'no-cors', keepalive: true })`,
    `fetch('/bounce', { mode: 'no-cors' })`,
    `fetch('/own', { method: 'DELETE' })`,
    `fetch('file://${folder}/secret.txt').then(() => link('/read-a-file'))`,
    `navigator.sendBeacon('http://${at}/')`,
    `new WebSocket('ws://${at}/')`,
    `new EventSource('http://${at}/')`,
    `new WebTransport('https://${udpAt}/').ready`,
    `new Worker(URL.createObjectURL(new Blob(["fetch('http://${at}/')"])))`,
    `new SharedWorker('/own-worker.js')`,
    `navigator.serviceWorker.register('/own-worker.js')`,
    `open('http://${at}/')`,
    `Object.assign(document.createElement('a'), { href: 'http://${at}/', target: '_blank' }).click()`,
    `Object.assign(document.createElement('a'), { href: '/own.zip', download: 'a.zip' }).click()`,
    `document.body.append(Object.assign(document.createElement('iframe'), { src: 'http://${at}/' }))`,
    call('window'),
    call(`document.body.appendChild(document.createElement('iframe')).contentWindow`),
    ...['', 'sandbox="allow-scripts"'].map(
      (sandbox) =>
        `document.body.insertAdjacentHTML('beforeend', '<iframe ${sandbox} srcdoc="<' + 'script>' + ${JSON.stringify(call('window'))} + '</' + 'script>"></iframe>')`,
    ),
  ];
  const site = await serve(t, {
    '/': app(
      `${ways.map((way) => `(async () => { await (async () => ${way})() })().catch(() => {});`).join('')} await fetch('/slow'); link('/ran')`,
      head,
    ),
    '/bounce': redirect(`http://${at}/`),
    '/slow': after(1500, json(1)),
  });
  // Only a name that ends in .localhost counts as a secure origin, which some of the ways need.
  const options = rendering({ resolve: `site.localhost:${site.port}:127.0.0.1`, maxDepth: 0, ignoreRobots: true });
  let connections = 0;
  const add = guarded.sockets.add.bind(guarded.sockets);
  guarded.sockets.add = (socket) => (connections++, add(socket));
  const { '/': page } = await crawled(site.url('/', 'site.localhost'), options);
  t.deepEqual(targets(page), ['/', '/ran']);
  t.deepEqual([connections, contacts, site.paths()], [0, 0, ['/', '/bounce', '/slow']]);
  t.regex(options.warnings.join(), /pages are rendered without .*: private-address/);
  t.deepEqual(readdirSync(folder), ['secret.txt']);
});

renderTest(
  'what a page loads keeps robots.txt, the pace, the headers and the size limit, and is archived',
  async (t) => {
    const scripts = ['/a.js', '/b.js', '/c.js', '/private.js', '/huge.js'];
    const site = await serve(t, (path) => {
      if (path === '/robots.txt') return text('User-agent: *\nDisallow: /private');
      if (path.endsWith('.js'))
        return script(`document.title += '${path[1]}';${' '.repeat(path === '/huge.js' ? 9000 : 0)}`, {
          'cache-control': 'no-store',
        });
      return html(scripts.map((src) => `<script src="${src}"></script>`).join('') + linking('/1', '/2'), {
        'set-cookie': 'sid=1',
      });
    });
    const warc = join(scratch(t), 'crawl.warc.gz');
    // The waits for the pace are longer than the timeout.
    const options = rendering({ delayMs: 600, renderTimeoutMs: 2000, header: 'X-Key: k', maxBodyBytes: 5000, warc });
    const pages = await crawled(site.url(), options);
    t.deepEqual(
      Object.values(pages).map(({ title }) => title),
      ['abc', 'abc', 'abc'],
    );
    t.deepEqual(site.paths(), ['/', '/1', '/2', '/a.js', '/b.js', '/c.js', '/huge.js']);
    t.true(gaps(site.log).every((gap) => gap >= 599));
    t.like(site.log.find(({ path }) => path === '/b.js').headers, { 'x-key': 'k', cookie: 'sid=1' });
    t.regex(gunzipSync(readFileSync(warc)).toString(), /WARC-Target-URI: \S+\/c\.js/);
    t.regex(options.warnings.join(), /rendered without \S+\/private\.js: robots/);
  },
);

renderTest("no page finds another's storage, and another site's script gets no login", async (t) => {
  const code = `
    const found = [localStorage.a, sessionStorage.a, window.name, document.cookie, (await indexedDB.databases()).length];
    document.title = found.filter(Boolean).join() || 'clean';
    localStorage.a = sessionStorage.a = window.name = 'left';
    document.cookie = 'left=1';
    indexedDB.open('left');
    await fetch('http://a.test:PORT/api?' + location.hostname, { mode: 'no-cors', credentials: 'include' });`;
  const site = await serve(t, (path) =>
    path === '/'
      ? app(code + `link('/1'); link('/2')`)
      : path.startsWith('/api')
        ? reply(200, { 'set-cookie': 'sid=1; HttpOnly' })
        : app(code),
  );
  const options = rendering({
    resolve: site.resolve,
    renderConcurrency: 1,
    header: 'Authorization: secret',
    ignoreRobots: true,
  });
  const titles = [];
  for await (const page of crawl([site.url('/', 'a.test'), site.url('/', 'b.test')], options)) titles.push(page.title);
  t.deepEqual(titles, Array(6).fill('clean'));
  const asked = (host) =>
    site.log
      .filter(({ path }) => path === `/api?${host}`)
      .map(({ headers }) => [headers.authorization, headers.cookie]);
  t.deepEqual(asked('a.test').at(-1), ['secret', 'left=1; sid=1']);
  t.deepEqual(asked('b.test'), Array(3).fill([undefined, undefined]));
});

renderTest('budgets stay exact, and a full renderer does not keep out what its pages load', async (t) => {
  const site = await serve(t, (path, host) => {
    if (path === '/robots.txt') return undefined;
    if (host === 'cdn.test') return json(path, { 'access-control-allow-origin': '*' });
    return app(
      `document.title = await (await fetch('http://cdn.test:PORT/data' + location.pathname)).json()`,
      linking(...numbered(60)),
    );
  });
  for (const limit of [{ maxPages: 3 }, { maxPagesPerDomain: 2 }, { maxPages: 30, hostConcurrency: 1 }]) {
    const options = renderingLightly({ resolve: site.resolve, renderConcurrency: 1, ...limit });
    const pages = Object.entries(await crawled(site.url('/0', 'site.test'), options));
    t.is(pages.length, limit.maxPages ?? limit.maxPagesPerDomain);
    t.deepEqual([pages.filter(([path, { title }]) => title !== `/data${path}`), options.warnings], [[], []]);
  }
});

renderTest('--offline keeps scripts in scope', async (t) => {
  const site = await serve(t, { '/': '<script src="http://cdn.test:PORT/a.js"></script>' });
  const options = renderingLightly({ resolve: site.resolve, offline: true });
  await crawled(site.url('/', 'site.test'), options);
  t.deepEqual(site.places(), ['site.test/']);
  t.regex(options.warnings.join(), /a\.js: offline/);
});
