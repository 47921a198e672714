import { createServer } from 'node:http';
import { connect } from 'node:net';
import test from 'ava';
import { proxyChooser } from '../../lib/fetch/proxy.js';
import { crawl } from '../../lib/index.js';
import { cli, crawled, ending, listening } from '../support/run.js';
import { closedPort, hang, linking, serve, until } from '../support/server.js';
import { serveTls } from '../support/tls.js';

test.serial('a bad certificate is named, and insecure accepts it', async (t) => {
  const site = await serveTls(t, { '/': '' });
  const options = listening({ resolve: site.resolve });
  t.deepEqual(ending((await crawled(site.url(), options))['/']), ['failed', null, 'tls']);
  t.regex(options.warnings.join(), /certificate refused: self.signed certificate; --insecure accepts it/);
  t.is((await crawled(site.url(), { ...options, insecure: true }))['/'].outcome, 'ok');

  const run = await cli(t, [site.url(), site.url('/', 'b.test'), ...site.flags], { env: site.env });
  t.deepEqual(
    (await run.rows('pages.csv')).map((row) => row.reason),
    ['', 'tls'],
  );
  t.regex(run.stderr, /b.test:\d+: certificate refused: it is for another name/);
});

test.serial('a bare name goes to https, and a bad certificate does not send it to http', async (t) => {
  const site = await serveTls(t, { '/': '' });
  const urls = (insecure) => crawl(`a.test:${site.port}`, listening({ resolve: site.resolve, insecure })).toArray();
  t.like(await urls(true), [{ url: site.url(), outcome: 'ok' }]);
  t.like(await urls(false), [{ url: site.url(), reason: 'tls' }]);
});

for (const ignoreRobots of [false, true]) {
  test.serial(`a bare name falls back to http, without the headers (ignoreRobots: ${ignoreRobots})`, async (t) => {
    const site = await serve(t, { '/docs': linking('/1') });
    const pages = await crawl(`a.test:${site.port}/docs`, {
      resolve: site.resolve,
      header: 'X-Key: 1',
      ignoreRobots,
    }).toArray();
    t.deepEqual(
      pages.map(({ url, depth }) => [url, depth]),
      [
        [site.url('/docs', 'a.test'), 0],
        [site.url('/1', 'a.test'), 1],
      ],
    );
    t.false(site.log.some(({ headers }) => 'x-key' in headers));
  });
}

test.serial('the next address is tried when the first refuses', async (t) => {
  const site = await serve(t, { '/': '' });
  t.is(
    (await crawled(site.url('/', 'a.test'), { resolve: `a.test:${site.port}:127.0.0.2,127.0.0.1` }))['/'].outcome,
    'ok',
  );
});

test.serial('sockets do not grow with the origins, and idle ones are let go', async (t) => {
  let most = 0;
  const site = await serve(t, (path) => {
    most = Math.max(most, site.sockets.size);
    return path === '/hang' ? hang : '';
  });
  const seeds = Array.from({ length: 1000 }, (_, at) => site.url(at === 999 ? '/hang' : '/', `h${at}.test`));
  const pages = crawl(seeds, { resolve: site.resolve, concurrency: 20, timeoutMs: 0 }).resume();
  await until(() => site.paths().length === 1000 && site.sockets.size === 1);
  pages.destroy();
  t.true(most < 400, `${most} sockets`);
});

/** Answers plain requests itself, and tunnels to one loopback port whatever is asked for. */
async function serveProxy(t, tunnelPort) {
  const tunnels = [];
  const withTunnels = (handler) =>
    createServer(handler).on('connect', (request, socket) => {
      tunnels.push(`${request.url} ${request.headers['proxy-authorization']}`);
      if (!tunnelPort) return socket.end('HTTP/1.1 407 No\r\n\r\n');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket
        .on('error', () => {})
        .pipe(connect(tunnelPort, '127.0.0.1').on('error', () => {}))
        .pipe(socket);
    });
  const proxy = await serve(
    t,
    (url) => (url.endsWith('/') ? linking(`http://127.0.0.1:${proxy.port}/inner`) : undefined),
    withTunnels,
  );
  return { ...proxy, tunnels };
}

test.serial('a proxy gets http requests whole, tunnels https, and only literal addresses are guarded', async (t) => {
  const site = await serveTls(t, { '/': '' });
  const proxy = await serveProxy(t, site.port);
  const address = proxy.url('', 'me:p%40ss@127.0.0.1');
  const env = { ...site.env, HTTP_PROXY: address, https_proxy: address };
  const run = await cli(
    t,
    [site.url(), site.url('/', 'b.test').replace('https', 'http'), ...site.flags, '--scope', 'all'],
    { env },
  );
  t.deepEqual(
    (await run.rows('pages.csv')).map((row) => row.reason),
    ['', '', 'private-address'],
  );
  const credentials = `Basic ${btoa('me:p@ss')}`;
  t.deepEqual(proxy.tunnels, [`a.test:${site.port} ${credentials}`]);
  t.like(proxy.log[1], {
    path: `http://b.test:${site.port}/`,
    host: 'b.test',
    headers: { 'proxy-authorization': credentials },
  });
  t.false(site.log.some(({ headers }) => 'proxy-authorization' in headers));
});

test.serial('a proxy that is away or refuses is named, and never bypassed', async (t) => {
  const site = await serveTls(t, { '/': '' });
  const proxies = {
    [`127.0.0.1:${await closedPort()}`]: /cannot reach the proxy/,
    [(await serveProxy(t)).url()]: /status 407/,
  };
  for (const [proxy, message] of Object.entries(proxies)) {
    const options = listening({ proxy, resolve: site.resolve, insecure: true, retries: 0 });
    t.is((await crawled(site.url(), options))['/'].reason, 'proxy');
    t.regex(options.warnings.join(), message);
  }
  t.deepEqual(site.log, []);
});

test('NO_PROXY exempts names, ports and address blocks', (t) => {
  const choose = proxyChooser(undefined, { HTTP_PROXY: 'p.test:1', NO_PROXY: '.a.test, b.test:81,10.0.0.0/8,::1' });
  const hosts = 'a.test x.a.test xa.test b.test b.test:81 10.1.1.1 11.1.1.1 [::1]'.split(' ');
  t.deepEqual(
    hosts.filter((host) => choose(new URL(`http://${host}`))),
    ['xa.test', 'b.test', '11.1.1.1'],
  );
  t.is(choose(new URL('https://c.test')), null);
  t.is(proxyChooser('', { HTTP_PROXY: 'p.test:1' })(new URL('http://c.test')), null);
  t.throws(() => proxyChooser(undefined, { https_proxy: 'socks5://p.test' }), {
    message: /^HTTPS_PROXY: expected an http or https URL/,
  });
});
