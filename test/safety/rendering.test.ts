import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { startError } from '../../lib/fetch/render/launch.js';
import { app, json, RENDER, rendering, targets } from '../support/apps.js';
import { renderTest } from '../support/browser.js';
import { cli, crawled, scratch } from '../support/run.js';
import { serve } from '../support/server.js';

renderTest('data that is preloaded, or imported as JSON, reaches the page', async (t) => {
  const site = await serve(t, {
    '/preload': app(
      `link(await (await fetch('/d.json')).json())`,
      '<link rel=preload as=fetch crossorigin href=/d.json>',
    ),
    '/import': `<body><script type=module>import href from '/d.json' with { type: 'json' };
      document.body.append(Object.assign(document.createElement('a'), { href }))</script>`,
    '/d.json': json('/found'),
  });
  const pages = await crawled([site.url('/preload'), site.url('/import')], rendering({ maxDepth: 0 }));
  t.deepEqual([targets(pages['/preload']), targets(pages['/import'])], [['/found'], ['/found']]);
});

renderTest('a list that loads a block whenever its end is in view is followed, up to a limit', async (t) => {
  const list = (blocks, delay) =>
    app(`let [count, wasInView] = [0, false];
      const end = document.body.appendChild(document.createElement('p'));
      new IntersectionObserver(async ([{ isIntersecting }]) => {
        const isNew = isIntersecting && !wasInView;
        wasInView = isIntersecting;
        if (!isNew || count === ${blocks}) return;
        await new Promise((go) => setTimeout(go, ${delay}));
        link(await (await fetch('/block?' + count++)).json(), app.appendChild(document.createElement('div')));
      }).observe(end)`);
  const routes = { '/short': list(6, 0), '/slow': list(12, 900), '/endless': list(Infinity, 0) };
  const site = await serve(t, (path) => (path.startsWith('/block') ? json(`/item/${path.slice(7)}`) : routes[path]));
  const options = rendering({ maxDepth: 0 });
  const pages = await crawled(
    Object.keys(routes).map((path) => site.url(path)),
    options,
  );
  t.deepEqual(
    Object.keys(routes).map((path) => pages[path].links.length),
    [6, 12, 26],
  );
  t.regex(options.warnings.join('\n'), /^\S*\/endless: .*a list goes on after 25 further blocks.*$/);
});

renderTest('--no-sandbox is taken without a warning', async (t) => {
  const site = await serve(t, { '/': app(`document.title = 'Run'`) });
  const run = await cli(t, [site.url(), ...RENDER, '--no-sandbox']);
  t.like(await run.rows('pages.csv'), [{ title: 'Run' }]);
  t.notRegex(run.stderr, /sandbox/);
});

test('a browser that cannot start gives its own message', async (t) => {
  const cwd = scratch(t, {
    chrome: '#!/bin/sh\necho "chrome: error while loading shared libraries: libnss3.so" >&2\nexit 127\n',
  });
  chmodSync(join(cwd, 'chrome'), 0o755);
  const site = await serve(t, { '/': 'text' });
  const run = await cli(t, [site.url(), '--render', 'always', '--browser', './chrome'], { cwd });
  t.is(run.status, 1);
  t.regex(run.stderr, /does not start as a browser: chrome: error while loading shared libraries: libnss3\.so/);
});

test('a sandbox that cannot start is an error that says how to mend it', (t) => {
  const { message } = startError(
    'chrome',
    '[9:9:FATAL:zygote_host_impl_linux.cc:128] No usable sandbox! If you are running. More\n',
  );
  t.regex(message, /^the sandbox of chrome does not start: No usable sandbox!.*user namespaces.*--no-sandbox/);
});
