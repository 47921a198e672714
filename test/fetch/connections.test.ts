import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import test from 'ava';
import { proxyChooser } from '../../lib/fetch/network/proxy.js';
import { crawl } from '../../lib/index.js';
import { BIN, cli, crawled, ending, LIBRARY, listening, start } from '../support/run.js';
import { after, closedPort, hang, html, linking, reply, serve, until } from '../support/server.js';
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

/** Listens in a process that never accepts, and fills its backlog, so that further connections get no answer. */
async function silentAt(t, host, port) {
  const script = `require('net').createServer().listen({ host: '${host}', port: ${port}, backlog: 1 }, () => {
    console.log('up');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  })`;
  const run = start(t, process.execPath, ['-e', script]);
  await until(() => run.stdout !== '');
  for (let count = 0; count < 2; count++) {
    const socket = connect(port, host).on('error', () => {});
    t.teardown(() => socket.destroy());
    await once(socket, 'connect');
  }
}

test.serial('the third address is reached when the first refuses and the second is silent', async (t) => {
  const site = await serve(t, { '/': '' });
  await silentAt(t, '127.0.0.3', site.port);
  const resolve = `a.test:${site.port}:127.0.0.2,127.0.0.3,127.0.0.1`;
  t.is((await crawled(site.url('/', 'a.test'), { resolve, retries: 0 }))['/'].outcome, 'ok');
});

for (const [alert, code] of Object.entries({ internal_error: 80, handshake_failure: 40 })) {
  test.serial(`a bare name whose handshake ends with ${alert} falls back to http`, async (t) => {
    const refusing = (handler) =>
      createServer(handler).on('clientError', (_error, socket) => socket.end(Buffer.from([21, 3, 3, 0, 2, 2, code])));
    const site = await serve(t, { '/': '' }, refusing);
    const pages = await crawl(`a.test:${site.port}`, listening({ resolve: site.resolve })).toArray();
    t.like(pages, [{ url: site.url('/', 'a.test'), outcome: 'ok' }]);
  });
}

test.serial('without retries, a kept connection that the server has closed fails no page', async (t) => {
  const used = new WeakSet();
  const onceEach = (body) => (request, response) =>
    used.has(request.socket) ? request.socket.destroy() : used.add(request.socket) && html(body)(request, response);
  const site = await serve(t, (path) => onceEach(path === '/' ? linking('/1', '/2', '/3') : ''));
  const pages = await crawl(site.url(), { retries: 0 }).toArray();
  t.deepEqual(
    pages.map(({ outcome }) => outcome),
    Array(4).fill('ok'),
  );
});

for (const [files, flags] of [
  [256, []],
  [1024, ['--concurrency', '1000']],
  [80, []],
]) {
  test.serial(`a crawl fits into ${files} open files, and says so once`, async (t) => {
    const site = await serve(t, { '/': after(100, '') });
    const stdin = Array.from({ length: files * 1.5 }, (_, at) => site.url('/', `h${at}.test`)).join('\n');
    const command = ['-c', `ulimit -n ${files}; exec "$@"`, 'sh', process.execPath, BIN, ...site.flags, ...flags];
    const run = await start(t, 'bash', [...command, '--retries', '0', '--state', 'crawl.db'], { stdin }).done;
    t.deepEqual([run.status, run.stderr.match(/warning: this machine.*/g).length], [0, 1], run.stderr);
    t.regex(run.stderr, new RegExp(`${files} files may be open`));
    t.is(run.read('pages.csv').match(/,ok,/g).length, files * 1.5);
  });
}

test.serial('a host is not blamed while a script has taken all the files', async (t) => {
  const site = await serve(t, { '/': linking('http://b.test:PORT/', 'http://c.test:PORT/') });
  const script = `import { closeSync, openSync } from 'node:fs';
    import { crawl } from '${LIBRARY}';
    const files = [];
    function takeAll() {
      try { for (;;) files.push(openSync('/dev/null')); } catch {}
      setTimeout(() => files.splice(0).forEach((file) => closeSync(file)), 1000);
      return true;
    }
    const options = { scope: 'all', retries: 0, resolve: '${site.resolve}', follow: takeAll, onWarning: console.error };
    for await (const page of crawl('${site.url()}', options)) console.log(page.outcome);`;
  const run = await start(t, 'bash', ['-c', 'ulimit -n 512; exec "$0" crawl.mjs', process.execPath], {
    files: { 'crawl.mjs': script },
  }).done;
  t.is(run.stdout, 'ok\nok\nok\n', run.stderr);
  t.regex(run.stderr, /^this machine: no socket can be opened \(EMFILE\).*\n$/);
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

for (const status of [407, 502, 503, 504]) {
  test.serial(
    `a proxy that answers ${status} for an http URL fails it, and does not close it by robots.txt`,
    async (t) => {
      const proxy = await serve(t, () => reply(status));
      const pages = await crawled('http://dead.test/', listening({ proxy: proxy.url(), retries: 0 }));
      t.deepEqual(ending(pages['/']), ['failed', null, 'proxy']);
    },
  );
}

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
