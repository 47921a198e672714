import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createSecureServer } from 'node:http2';
import { createServer } from 'node:net';
import { join } from 'node:path';
import test from 'ava';
import { crawl } from '../../lib/index.js';
import { cli, crawled, listening, scratch } from '../support/run.js';
import { hang, html, linking, redirect, reply, serve, until } from '../support/server.js';
import { makeCertificate } from '../support/tls.js';

const range = (count) => Array.from({ length: count }, (_, at) => at);

/** A route that counts how many of its requests are at work at once. The work goes on when a client hangs up. */
function counting(workMs) {
  const load = { now: 0, most: 0 };
  load.route = (request, response) => {
    load.most = Math.max(load.most, ++load.now);
    setTimeout(() => {
      load.now--;
      html('text')(request, response);
    }, workMs);
  };
  return load;
}

const mapped = (site, names, address = '127.0.0.1') => names.map((name) => `${name}:${site.port}:${address}`);

const LIMITS = {
  'by default': [{}, 8],
  'under serverConcurrency': [{ serverConcurrency: 3, hostConcurrency: 1 }, 3],
  'never fewer than one host gets': [{ serverConcurrency: 2, hostConcurrency: 5 }, 5],
};

for (const [title, [options, most]] of Object.entries(LIMITS)) {
  test(`many names on one address share its limit: ${title}`, async (t) => {
    const load = counting(30);
    const site = await serve(t, () => load.route);
    const names = range(40).map((at) => `s${at}.shop.test`);
    const seeds = names.map((name) => site.url('/', name));
    const pages = await crawl(seeds, { resolve: mapped(site, names), threads: 1, ...options }).toArray();
    t.is(pages.filter(({ outcome }) => outcome === 'ok').length, 40);
    t.true(load.most <= most && load.most > 1, `${load.most} at once`);
  });
}

test('a busy address holds up no other, and a wildcard of resolve has no limit', async (t) => {
  const site = await serve(t, (path, host) => (host === 'other.test' ? 'text' : hang));
  const names = range(100).map((at) => `s${at}.test`);
  const seeds = [...names, 'other.test'].map((name) => site.url('/', name));
  const pages = crawl(seeds, { resolve: [...mapped(site, names), site.resolve], threads: 1 });
  t.teardown(() => pages.destroy());
  t.like((await once(pages, 'data'))[0], { url: site.url('/', 'other.test'), outcome: 'ok' });
  t.true(site.log.filter(({ host }) => host !== 'other.test').length <= 8);
  const unlimited = crawl(seeds.slice(0, 20), { resolve: site.resolve, threads: 1 }).resume();
  t.teardown(() => unlimited.destroy());
  await until(() => site.log.length >= 20 + 8);
});

test('timeouts do not add to the work of a slow server', async (t) => {
  const load = counting(2500);
  const site = await serve(t, (path) => (/\d/.test(path) ? load.route : linking(...range(4).map((at) => `/${at}`))));
  await crawled([site.url()], listening({ timeoutMs: 1500, hostConcurrency: 2, retries: 0 }));
  t.is(load.most, 2);
});

test('a server that hangs, or gives 503 for everything, is named as that', async (t) => {
  const said = async (route) => {
    const site = await serve(t, () => route);
    const run = await cli(t, [
      site.url(),
      '--timeout',
      route === hang ? '300ms' : '30s',
      '--retries',
      '0',
      '--write',
      'report,findings',
    ]);
    t.is(run.status, 1);
    t.notRegex(run.stderr + run.read('findings.csv'), /robots.txt keeps it out/);
    return run.stderr;
  };
  const [hanging, failing] = await Promise.all([said(hang), said(reply(503))]);
  t.regex(hanging, /no page was crawled.*did not answer in time/);
  t.regex(failing, /no page was crawled.*status 503/);
});

function keyPair(t) {
  const cwd = scratch(t);
  makeCertificate(cwd, 'site', 'a.test');
  const [key, cert] = ['site.key', 'site.crt'].map((name) => readFileSync(join(cwd, name)));
  return { key, cert };
}

async function listen(t, server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close());
  return `https://127.0.0.1:${server.address().port}/`;
}

test('a server that speaks only HTTP/2 is named as that', async (t) => {
  const url = await listen(t, createSecureServer(keyPair(t), html('text')));
  const { stderr } = await cli(t, [url, '--insecure']);
  t.regex(stderr, /no page was crawled.*speaks only HTTP\/2/);
  t.notRegex(stderr, /certificate is current/);
});

// Node cannot be such a server, so this one sends its first flight by hand and looks at the reply.
test('the handshake goes on with a TLS 1.2 server that lacks RFC 5746', async (t) => {
  const sized = (bytes, body) =>
    Buffer.concat([Buffer.from(body.length.toString(16).padStart(2 * bytes, '0'), 'hex'), body]);
  const record = (type, body) =>
    Buffer.concat([Buffer.from([22, 3, 3]), sized(2, Buffer.concat([Buffer.from([type]), sized(3, body)]))]);
  const hello = Buffer.from(`0303${'ab'.repeat(32)}00009c00`, 'hex');
  const chain = sized(3, sized(3, new X509Certificate(keyPair(t).cert).raw));
  const replies = [];
  const server = createServer((socket) =>
    socket
      .on('error', () => {})
      .once('data', () => {
        socket.write(Buffer.concat([record(2, hello), record(11, chain), record(14, Buffer.alloc(0))]));
        socket.once('data', (answer) => socket.end(void replies.push(answer[0] === 22 ? 'key exchange' : 'alert')));
      }),
  );
  await crawled([await listen(t, server)], listening({ retries: 0 }));
  t.is(replies[0], 'key exchange');
});

test('the summary says why a domain that redirects is ranked apart from its target', async (t) => {
  const site = await serve(t, (path, host) => {
    if (host === 'old.test') return redirect(site.url(path, 'new.test'), 301);
    return host === 'fan.test' ? linking(site.url('/deep', 'old.test'), site.url('/deep', 'new.test')) : 'text';
  });
  const seeds = ['old.test', 'new.test', 'fan.test'].map((host) => site.url('/', host));
  const said = async (depth) => (await cli(t, [...seeds, ...site.flags, '--max-depth', depth])).stderr;
  t.regex(await said('0'), /old\.test:\d+ redirects to new\.test:\d+, yet the two are ranked apart: .* 1 at old\.test/);
  t.notRegex(await said('1'), /ranked apart/);
});
