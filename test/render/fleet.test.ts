import { app, json, RENDER_LIGHTLY } from '../support/apps.js';
import { renderTest } from '../support/browser.js';
import { useCluster } from '../support/postgres.js';
import { cli } from '../support/run.js';
import { serve } from '../support/server.js';

const db = useCluster();

(db.isSkipped ? db.dbTest : renderTest)(
  'workers render their own sites, and share the host of the scripts',
  async (t) => {
    const page = app(
      `document.title = await (await fetch('http://cdn.test:PORT/name?' + location.hostname)).json(); link('#/a')`,
    );
    const site = await serve(t, (path, host) =>
      path === '/'
        ? page
        : host === 'cdn.test' && path.includes('?')
          ? json(path.split('?')[1], { 'access-control-allow-origin': '*' })
          : undefined,
    );
    const hosts = ['a.test', 'b.test', 'c.test', 'd.test'];
    const args = [
      ...hosts.map((host) => site.url('/', host)),
      '--state',
      db.fresh(),
      '--ndjson',
      ...site.flags,
      ...RENDER_LIGHTLY,
    ];
    const runs = await Promise.all([cli(t, args), cli(t, args)]);
    const pages = runs.flatMap(({ stdout }) =>
      stdout
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    );
    t.deepEqual(
      pages.map(({ title }) => title).sort(),
      hosts.flatMap((host) => [host, host]),
    );
  },
);
