import { once } from 'node:events';
import { request } from 'node:http';
import test from 'ava';
import { cli } from '../support/run.js';
import { after, linking, serve, until } from '../support/server.js';
import { startUi } from '../support/views.js';

test.serial('the server refuses a foreign Host or Origin, and a command without the token', async (t) => {
  const site = await serve(t, {});
  const ui = await startUi(t);
  const { origin, port, searchParams } = new URL(ui.url);
  async function status(method, path, headers) {
    const [response] = await once(
      request(origin + path, { method, headers, agent: false }).end(
        method === 'POST' ? JSON.stringify({ url: site.url() }) : '',
      ),
      'response',
    );
    t.regex(response.resume().headers['content-security-policy'], /^default-src 'none'; script-src 'sha256-/);
    return response.statusCode;
  }
  const token = { 'x-token': searchParams.get('token') };
  const refused = [
    await status('GET', '/', { host: `evil.test:${port}` }),
    await status('GET', '/api/status', { origin: 'http://evil.test' }),
    await status('POST', '/api/start', { ...token, origin: 'null' }),
    await status('POST', '/api/start', {}),
    await status('POST', '/api/stop', { 'x-token': 'x'.repeat(32) }),
  ];
  t.deepEqual([refused, site.log], [Array(5).fill(403), []]);
  t.deepEqual(
    [await status('GET', '/files/crawl.db', token), await status('POST', '/api/start', { ...token, origin })],
    [404, 200],
  );
  await until(() => site.paths().length > 0);
  t.regex((await cli(t, ['ui', '--port', port])).stderr, /^crawlrank: --port: \d+ is in use; choose another.*\n$/);
  ui.child.kill('SIGINT');
  t.is((await ui.done).status, 130);
});

test.serial('the same start twice is one crawl, and another is refused while it runs', async (t) => {
  const site = await serve(t, (path) => after(50, linking(`${path}a`)));
  const ui = await startUi(t);
  const headers = { 'x-token': new URL(ui.url).searchParams.get('token') };
  const start = async (url) =>
    (await fetch(new URL('/api/start', ui.url), { method: 'POST', headers, body: JSON.stringify({ url }) })).status;
  t.deepEqual(await Promise.all([start(site.url()), start(site.url())]), [200, 200]);
  t.is(await start(site.url('/other')), 400);
  t.is(ui.stderr.match(/Crawling into/g).length, 1);
});
