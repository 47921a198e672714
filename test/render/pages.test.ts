import { pipeline } from 'node:stream/promises';
import { Readable } from 'node:stream';
import test from 'ava';
import { crawl, extractLinks, fetchPages, frontier, renderPages } from '../../lib/index.js';
import { app, json, RENDER_LIGHTLY, rendering, renderingLightly, script, targets } from '../support/apps.js';
import { renderTest } from '../support/browser.js';
import { cli, crawled, listening } from '../support/run.js';
import { after, html, linking, redirect, reply, serve } from '../support/server.js';

const ROUTER = app(`
  const route = location.hash.slice(1) || '/';
  document.title = 'Route ' + route;
  document.body.insertAdjacentHTML('beforeend', '<h2 id="section">Section</h2>');
  for (const href of route === '/' ? ['#/guide', '#section', '#!/old', '#!'] : ['#section', '#/guide#section']) link(href);`);

renderTest('links that come by fetch, timer, frame, scrolling and shadow root are all read', async (t) => {
  const site = await serve(t, {
    '/': app(`
      document.title = 'Made';
      fetch('/data').then((answer) => answer.json()).then((href) => { link(href); setTimeout(() => link('/chained'), 500); });
      setTimeout(() => link('/timer'), 3000);
      requestAnimationFrame(() => requestAnimationFrame(() => link('/frame')));
      if (document.visibilityState === 'visible' && innerWidth > 1000) link('/visible');
      requestIdleCallback(() => link('/idle'));
      const far = document.body.appendChild(Object.assign(document.createElement('p'), { style: 'margin-top: 3000px' }));
      new IntersectionObserver(([it]) => it.isIntersecting && fetch('/data').then(() => link('/scrolled'))).observe(far);
      const outer = document.querySelector('#app').attachShadow({ mode: 'open' });
      link('/shadow', outer.appendChild(document.createElement('p')).attachShadow({ mode: 'open' }));
      const query = await fetch('/graphql', { method: 'POST', body: '/posted', headers: { 'x-key': 'k' } });
      link(await query.text());`),
    '/data': after(200, json('/fetched')),
    '/stored': app(`
      const opening = indexedDB.open('db');
      opening.onupgradeneeded = () => opening.result.createObjectStore('kept');
      await new Promise((resolve) => (opening.onsuccess = resolve));
      const writing = opening.result.transaction('kept', 'readwrite');
      writing.objectStore('kept').put(1, 1);
      await new Promise((resolve) => (writing.oncomplete = resolve));
      await crypto.subtle.generateKey({ name: 'RSA-PSS', modulusLength: 2048, publicExponent: new Uint8Array([1, 0, 1]), hash: 'SHA-256' }, false, ['sign']);
      (function animate() { requestAnimationFrame(animate); })();
      setTimeout(() => requestAnimationFrame(() => link('/after-work')), 3000);`),
    '/graphql': (request, response) => request.pipe(response.writeHead(request.headers['x-key'] === 'k' ? 200 : 403)),
  });
  const options = rendering({ maxDepth: 0, keep: ['text'] });
  const { '/': page, '/stored': stored } = await crawled([site.url(), site.url('/stored')], options);
  t.deepEqual(targets(stored), ['/after-work']);
  t.like(page, { title: 'Made', rendered: true, status: 200 });
  t.deepEqual(targets(page), [
    '/chained',
    '/fetched',
    '/frame',
    '/idle',
    '/posted',
    '/scrolled',
    '/shadow',
    '/timer',
    '/visible',
  ]);
  t.regex(page.text, /^to/);
  t.deepEqual(options.warnings, []);
});

renderTest('a route is a page of its own, and a place on a page is not', async (t) => {
  const site = await serve(t, { '/docs/': ROUTER, '/docs': redirect('/docs/', 301) });
  for (const render of ['always', 'auto']) {
    const pages = await crawled(site.url('/docs/'), rendering({ render, renderConcurrency: 1 }));
    t.deepEqual(
      Object.fromEntries(Object.entries(pages).map(([path, page]) => [path, [page.title, ...targets(page)]])),
      {
        '/docs/': ['Route /', '/docs/', '/docs/#!/old', '/docs/#/guide'],
        '/docs/#/guide': ['Route /guide', '/docs/#/guide'],
        '/docs/#!/old': ['Route !/old', '/docs/#!/old', '/docs/#/guide'],
      },
    );
  }
  const seeded = await crawled(site.url('/docs#/a b'), rendering({ maxDepth: 0, scope: 'prefix' }));
  t.is(seeded['/docs/#/a%20b'].title, 'Route /a%20b');
  t.deepEqual([...new Set(site.paths())], ['/docs', '/docs/']);
  t.deepEqual(Object.keys(await crawled(site.url('/docs/#/guide'), listening())), ['/docs/']);
});

renderTest('a script that sets the location is a redirect, and a refresh or a tidied address is none', async (t) => {
  const site = await serve(t, {
    '/': linking('/moved', '/late', '/routed', '/refresh', '/tidy/a?utm=1', '/reload'),
    '/moved': `<script>location = '/target'</script><p>Moved`,
    '/late': app(`setTimeout(() => location.replace('/target'), 1000)`),
    '/routed': app(`if (!location.hash) location.replace('#/home')`),
    '/refresh': '<meta http-equiv="refresh" content="0; url=/target"><title>Stub</title>',
    '/tidy/a?utm=1': app(`history.replaceState(null, '', '/other/b'); link('c')`),
    '/reload': app(`link('/target'); location.reload()`),
    '/target': '<title>Target</title>',
  });
  const pages = await crawled(site.url(), rendering());
  for (const path of ['/moved', '/late']) t.like(pages[path], { outcome: 'redirect', redirectTo: site.url('/target') });
  t.like(pages['/routed'], { outcome: 'redirect', redirectTo: site.url('/routed#/home') });
  t.like(pages['/refresh'], { outcome: 'ok', title: 'Stub' });
  t.deepEqual(
    ['/refresh', '/tidy/a?utm=1', '/reload'].map((path) => targets(pages[path])),
    [['/target'], ['/other/c'], ['/target']],
  );
  t.is(site.paths().filter((path) => path === '/target').length, 1);
});

renderTest("a page's charset holds in the browser", async (t) => {
  const code = `<title>café</title><a href="/?q=é">x</a><script>document.title += ' é'</script>`;
  const site = await serve(t, {
    '/utf8': html(code),
    '/latin': html(Buffer.from(`<meta charset=latin1>${code}`, 'latin1')),
  });
  const pages = await crawled([site.url('/utf8'), site.url('/latin')], rendering({ maxDepth: 0 }));
  t.deepEqual(
    [pages['/utf8'], pages['/latin']].map((page) => [page.title, ...targets(page)]),
    [
      ['café é', '/?q=%C3%A9'],
      ['café é', '/?q=%E9'],
    ],
  );
});

renderTest('--render-wait waits for a late element, and says when none came', async (t) => {
  const site = await serve(t, {
    '/late': app(`setTimeout(() => link('/found'), 5600)`),
    '/never': app(`document.title = 'Bare'`),
  });
  const options = renderingLightly({ maxDepth: 0, renderWait: 'a[href]', renderTimeoutMs: 4000 });
  const pages = await crawled([site.url('/late'), site.url('/never')], options);
  t.deepEqual([targets(pages['/late']), pages['/never'].title], [['/found'], 'Bare']);
  t.deepEqual(options.warnings, [
    `${site.url('/never')}: read as it stood, since nothing matched --render-wait within --render-timeout`,
  ]);
  await t.throwsAsync(crawled(site.url('/late'), renderingLightly({ renderWait: 'a[' })), {
    message: /"a\[" is not a CSS selector/,
  });
});

renderTest('auto samples a static site, and renders only the pages that scripts change', async (t) => {
  const paths = Array.from({ length: 40 }, (_, at) => `/static/${at}`);
  const site = await serve(t, (path) => {
    if (path === '/menu.js') return script(`fetch('/seen')`);
    if (path === '/plain') return '<title>No script</title>';
    const common = `<script src="/menu.js"></script><script>var page = ${path.length}</script>`;
    if (path === '/') return common + linking(...paths, '/plain', '/app/1', '/app/2');
    if (path.startsWith('/static/')) return `${common}<title>${path}</title>${linking('/')}`;
    return path.startsWith('/app/') ? app(`link('/static/hidden')`, common) : undefined;
  });
  const pages = await crawled(site.url(), renderingLightly({ render: 'auto' }));
  t.is(Object.keys(pages).length, 45);
  t.deepEqual(
    Object.keys(pages)
      .filter((path) => pages[path].rendered)
      .sort(),
    ['/app/1', '/app/2'],
  );
  t.is(site.paths().filter((path) => path === '/seen').length, 3 + 2);
});

renderTest('check judges the rendered links and fragments, also in a folder', async (t) => {
  const files = {
    'site/index.html': '<!doctype html><div id="app"></div><script type="module" src="main.js"></script>',
    'site/main.js': `document.body.innerHTML = location.hash === '#/guide' ? '<h2 id="there"></h2>'
      : '<a href="#/guide#there"></a><a href="#/guide#gone"></a><a href="missing.html"></a>'`,
  };
  const run = await cli(t, ['check', './site', '--format', 'json', ...RENDER_LIGHTLY], { files });
  const errors = run.stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ severity }) => severity === 'error');
  t.deepEqual(errors.map(({ kind, target, file, line }) => [kind, target, file, line]).sort(), [
    ['broken-fragment', 'http://localhost/#/guide#gone', 'site/index.html', null],
    ['broken-link', 'http://localhost/missing.html', 'site/index.html', null],
  ]);
});

renderTest('a state resumes, searches and recrawls the rendered pages', async (t) => {
  let word = 'walrus';
  const shell = app(
    `document.body.append(await (await fetch('/word')).json(), ' ', location.hash); link('#/a'); link('#/b')`,
  );
  const site = await serve(t, (path) => {
    if (path === '/word') return json(word);
    if (path !== '/') return undefined;
    return (request, response) =>
      (request.headers['if-none-match'] ? reply(304) : html(shell, { etag: '"1"' }))(request, response);
  });
  const { cwd } = await cli(t, [site.url(), '--state', 'c.db', '--keep-pages', '--max-pages', '1', ...RENDER_LIGHTLY]);
  const resumed = await crawled([], renderingLightly({ state: `${cwd}/c.db`, render: undefined }));
  t.deepEqual(
    Object.values(resumed).map(({ rendered }) => rendered),
    [true, true],
  );
  word = 'narwhal';
  const again = await cli(t, ['recrawl', 'c.db', '--all', '--index', ...RENDER_LIGHTLY.slice(2)], { cwd });
  t.deepEqual(
    (await again.rows('changes.csv')).map(({ change }) => change),
    ['changed', 'changed', 'changed'],
  );
  t.regex((await cli(t, ['search', 'c.db', 'narwhal'], { cwd })).stdout, /#\/b/);
  t.regex((await cli(t, ['why', 'c.db', site.url('/#/b')], { cwd })).stdout, /#\/b/);
});

renderTest('renderPages works behind our fetcher, behind your own, and with no frontier', async (t) => {
  const site = await serve(t, { '/': app(`link(await (await fetch('/data')).json())`), '/data': json('#/next') });
  const options = renderingLightly({ threads: 1, render: undefined });
  async function* ownFetcher(visits) {
    for await (const visit of visits) {
      const response = await fetch(visit.url);
      yield { ...visit, status: response.status, headers: response.headers, body: await response.bytes() };
    }
  }
  async function gather(...stages) {
    const pages = [];
    await pipeline(...stages, renderPages(options), extractLinks(options), async (all) => {
      for await (const page of all) pages.push([page.rendered, page.mine, ...targets(page)]);
    });
    return pages;
  }
  const page = [true, undefined, '/#/next'];
  t.deepEqual(await gather(frontier(site.url(), { render: 'always' }), fetchPages()), [page, page]);
  t.deepEqual(await gather(frontier(site.url(), { render: 'always' }), ownFetcher), [page, page]);
  t.deepEqual(await gather(Readable.from([{ url: site.url(), mine: 1 }]), fetchPages()), [[true, 1, '/#/next']]);
  t.deepEqual(await gather(Readable.from([{ url: site.url(), body: app(`link('/own')`) }])), [
    [true, undefined, '/own'],
  ]);
});

renderTest("renderPages takes the frontier's limit and user agent", async (t) => {
  const site = await serve(t, {
    '/': app(`document.title = navigator.userAgent; link('/large')`),
    '/large': app(`document.body.append('x'.repeat(9000))`),
  });
  const visits = frontier(site.url(), { userAgent: 'ourbot', maxBodyBytes: 5000 });
  const pages = await pipeline(
    visits,
    fetchPages(),
    renderPages(renderingLightly()),
    extractLinks({ threads: 1 }),
    (all) => all.toArray(),
  );
  t.like(pages, [{ title: 'ourbot' }, { reason: 'too-large' }]);
});

test('without --render, a site that is empty without scripts gets one warning, and no other site does', async (t) => {
  const shells = [
    '<div id="root"></div><script type="module" src="/a.js"></script><noscript>Turn on <a href="http://js.test/">JavaScript</a></noscript>',
    '<title>Docs</title><div id="app">Loading…</div><script src="/docsify.js"></script>',
    '<app-root></app-root><script src="/main.js"></script>',
    '<script>start()</script>',
  ];
  const others = [
    '<div id="root"></div>',
    '<h1>Thanks</h1><script src="/count.js"></script>',
    `<div id="app">${'Rendered on the server. '.repeat(10)}</div><script src="/a.js"></script>`,
    '<meta http-equiv="refresh" content="9"><script>location.replace("/")</script>',
    '<script type="application/ld+json">{}</script>',
  ];
  for (const page of [...shells, ...others]) {
    const site = await serve(t, () => page);
    const options = listening();
    await crawled([site.url('/a'), site.url('/b')], options);
    t.deepEqual(
      options.warnings.map((it) => /--render auto/.test(it)),
      shells.includes(page) ? [true] : [],
      page,
    );
  }
});

test('a missing browser is named before the first request', async (t) => {
  const site = await serve(t, { '/': 'page' });
  const run = await cli(t, [site.url(), '--render', 'auto', '--browser', 'no-such-browser']);
  t.is(run.status, 1);
  t.regex(run.stderr, /"no-such-browser" is no program; install one/);
  t.throws(() => crawl(site.url(), { render: 'always', browser: '/' }), { message: /is no program/ });
  t.deepEqual(site.log, []);
  t.regex(
    (await cli(t, [site.url(), '--render', 'always', '--browser', process.execPath])).stderr,
    /does not start as a browser/,
  );
});
