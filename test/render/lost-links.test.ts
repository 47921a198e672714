import { app, json, rendering, script, targets } from '../support/apps.js';
import { renderTest } from '../support/browser.js';
import { crawled } from '../support/run.js';
import { after, reply, serve } from '../support/server.js';

renderTest('a page that tries to leave, and makes no redirect, is read to its end', async (t) => {
  const codes = [
    'location.reload()',
    'location = location.href',
    `location = 'program://open'`,
    'document.forms[0].submit()',
    'document.forms[0].requestSubmit()',
    'document.links[0].click()',
  ];
  const site = await serve(t, (path) => {
    if (path === '/empty.js') return script('');
    if (path === '/router')
      return app(`navigation.addEventListener('navigate', (it) => it.intercept({ handler: () => link('/routed') }));
        navigation.reload()`);
    return `<form action="/sent"></form><a href="/before"></a><script>${codes[path.slice(1)]}</script>
      <script src="/empty.js"></script><a href="/rest"></a>`;
  });
  const seeds = [...codes.keys(), 'router'].map((name) => site.url(`/${name}`));
  const pages = await crawled(seeds, rendering({ maxDepth: 0 }));
  codes.forEach((code, at) => t.deepEqual(targets(pages[`/${at}`]), ['/before', '/rest'], code));
  t.deepEqual(targets(pages['/router']), ['/routed']);
});

renderTest('observers report, also when wrapped as by zone.js, and nothing waits for a drawn frame', async (t) => {
  const site = await serve(t, {
    '/': app(`
      const [inner, wrapper] = [new IntersectionObserver(() => link('/seen')), {}];
      for (const name in inner) wrapper[name] = (...args) => inner[name](...args);
      wrapper.observe(document.body);
      new ResizeObserver(([it]) => it.contentRect.width > 1000 && link('/sized')).observe(document.body);
      await document.startViewTransition(() => link('/shown')).finished;
      let href;
      navigator.locks.request('name', () => new Promise((go) => setTimeout(go, 500)).then(() => (href = '/locked')));
      navigator.locks.request('name', {}, () => link(href));`),
  });
  const pages = await crawled(site.url(), rendering({ maxDepth: 0 }));
  t.deepEqual(targets(pages['/']), ['/locked', '/seen', '/shown', '/sized']);
});

renderTest('a page with shadow roots is read as it is shown, and keeps its other links', async (t) => {
  const site = await serve(t, {
    '/': `<body><noscript><a href="/plain"></a></noscript><div>two<a slot="none" href="/unslotted"></a></div>
      <form><input name="childNodes"><a href="/form"></a></form>
      <script>document.querySelector('div').attachShadow({ mode: 'open' }).innerHTML =
        'one <slot>unused</slot> <slot name="empty">three</slot>'</script>`,
  });
  const { '/': page } = await crawled(site.url(), rendering({ maxDepth: 0, keep: ['text'] }));
  t.is(page.text, 'one two three');
  t.deepEqual(targets(page), ['/form', '/plain', '/unslotted']);
});

renderTest('XHTML that is not well-formed is read as it was sent', async (t) => {
  const markup = '<html xmlns="http://www.w3.org/1999/xhtml"><script>1</script>a & b<a href="/rest"></a></html>';
  const site = await serve(t, { '/': reply(200, { 'content-type': 'application/xhtml+xml' }, markup) });
  const options = rendering({ maxDepth: 0 });
  t.deepEqual(targets((await crawled(site.url(), options))['/']), ['/rest']);
  t.regex(options.warnings.join(), /not well-formed/);
});

renderTest('requests that are made together are no polling, and what is missing gets a warning', async (t) => {
  const site = await serve(t, (path) => {
    if (path === '/together')
      return app(`for (let at = 0; at < 40; at++) fetch('/slow?' + Math.max(at, 5)).then(() => link('/' + at))`);
    if (path === '/in-turn') return app(`for (let at = 0; at < 40; at++) await fetch('/data?' + at)`);
    if (path === '/no-code') return '<script src="/gone.js"></script>';
    if (path.startsWith('/slow')) return after(100, json(1));
    return path.startsWith('/data') ? json(1) : undefined;
  });
  async function visit(path) {
    const options = rendering({ maxDepth: 0 });
    const pages = await crawled(site.url(path), options);
    return { links: pages[path].links.length, warnings: options.warnings.join() };
  }
  t.deepEqual(await visit('/together'), { links: 40, warnings: '' });
  t.regex((await visit('/in-turn')).warnings, /data\?30: the page asks for that path over 30 times/);
  t.regex((await visit('/no-code')).warnings, /gone\.js: status 404/);
});
