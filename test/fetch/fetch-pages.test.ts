import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import test from 'ava';
import { network } from '../../lib/fetch/network/network.js';
import { crawl } from '../../lib/index.js';
import { crawled, ending } from '../support/run.js';
import { after, closedPort, hang, html, redirect, reply, serve } from '../support/server.js';

const PAGE = '<title>read</title>';
const coded = (coding, body) => html(body, { 'content-encoding': coding });

function streaming(type, write, status = 200) {
  return (_request, response) => {
    response.writeHead(status, { 'content-type': type });
    const timer = setInterval(() => write(response), 5);
    response.on('close', () => clearInterval(timer));
  };
}

const READ = ['ok', 200, null];
const CASES = {
  gzip: [coded('gzip', gzipSync(PAGE)), READ],
  br: [coded('br', brotliCompressSync(PAGE)), READ],
  'wrapped deflate': [coded('deflate', deflateSync(PAGE)), READ],
  'raw deflate': [coded('Deflate', deflateRawSync(PAGE)), READ],
  'two codings': [coded('gzip, br', brotliCompressSync(gzipSync(PAGE))), READ],
  'gzip without its trailer': [coded('gzip', gzipSync(PAGE).subarray(0, -8)), READ],
  'an unknown coding': [coded('utf-8', PAGE), READ],
  'HTML without a type': [reply(200, {}, PAGE), READ],
  'early hints': [
    (request, response) => response.writeEarlyHints({ link: '</s>; rel=preload' }, () => html(PAGE)(request, response)),
    READ,
  ],
  'a large header': [html(PAGE, { 'x-large': 'x'.repeat(40_000) }), READ],
  'broken gzip': [coded('gzip', 'no gzip at all'), ['failed', 200, 'bad-response']],
  'gzip that inflates past the limit': [
    coded('gzip', gzipSync(Buffer.alloc(100 * 2 ** 20))),
    ['failed', 200, 'too-large'],
  ],
  'a declared length past the limit': [
    html('x'.repeat(2 ** 20 + 1), { 'content-length': 2 ** 20 + 1 }),
    ['failed', 200, 'too-large'],
  ],
  'an endless page': [
    streaming('text/html', (response) => response.write(Buffer.alloc(2 ** 18))),
    ['failed', 200, 'too-large'],
  ],
  'an endless download': [streaming('video/mp4', (response) => response.write('x')), ['skipped', 200, 'not-html']],
  'an endless error page': [
    streaming('text/html', (response) => response.write('x'), 404),
    ['failed', 404, 'http-status'],
  ],
  'bytes without a type': [reply(200, {}, '%PDF-1.7'), ['skipped', 200, 'not-html']],
  'a trickle': [
    streaming('text/html', (response) => response.write('x')),
    ['failed', 200, 'timeout'],
    { timeoutMs: 700 },
  ],
  silence: [hang, ['failed', null, 'timeout'], { timeoutMs: 700 }],
  'a dropped connection': [(request) => request.socket.destroy(), ['failed', null, 'connection']],
  'no HTTP': [(request) => request.socket.end('hello\r\n\r\n'), ['failed', null, 'bad-response']],
  'a redirect to a file': [redirect('file:///etc/passwd'), ['failed', 302, 'bad-redirect']],
  'a redirect to nowhere': [reply(302), ['failed', 302, 'http-status']],
};

for (const [name, [route, expected, options]] of Object.entries(CASES)) {
  test.serial(`${name}: ${expected[2] ?? 'read'}`, async (t) => {
    const site = await serve(t, { '/': route });
    const { '/': page } = await crawled(site.url(), { maxBodyBytes: 2 ** 20, retries: 0, ...options });
    t.deepEqual(ending(page), expected);
    t.is(page.title, expected === READ ? 'read' : '');
  });
}

test('a refused connection is a value', async (t) => {
  const { '/': page } = await crawled(`http://127.0.0.1:${await closedPort()}/`, { retries: 0 });
  t.deepEqual(ending(page), ['failed', null, 'connection']);
});

test('a request names the host and the agent, and a Location keeps its bytes', async (t) => {
  const site = await serve(t, { '/': redirect(Buffer.from('/é').toString('latin1')) });
  await crawled(site.url('/', 'a.test'), { resolve: `a.test:${site.port}:127.0.0.1`, userAgent: 'mybot/2' });
  t.deepEqual(site.places(), ['a.test/', 'a.test/%C3%A9']);
  t.like(site.log[0].headers, { host: `a.test:${site.port}`, 'user-agent': 'mybot/2' });
});

test('requests are bounded, unordered, and share connections', async (t) => {
  let release;
  const ports = new Set();
  const site = await serve(t, (path) => (request, response) => {
    ports.add(request.socket.remotePort);
    if (path === '/0') release = () => html('')(request, response);
    else void after(5, '')(request, response);
  });
  const seeds = Array.from({ length: 30 }, (_, at) => site.url(`/${at}`));
  const order = [];
  for await (const { url } of crawl(seeds, { concurrency: 4, hostConcurrency: 30 })) {
    if (order.push(url) === 29) release();
  }
  t.is(order.at(-1), seeds[0]);
  t.is(ports.size, 4);
});

test('a request is not sent if its lease lapses while it connects', async (t) => {
  const site = await serve(t, { '/': '' });
  const { send, close } = network({ privateAddresses: 'allow' });
  t.teardown(close);
  let isValid = true;
  const answer = send({ url: site.url(), method: 'GET', headers: {}, control: { maySend: () => isValid } });
  isValid = false;
  t.like(await answer, { reason: 'cancelled' });
  t.deepEqual(site.log, []);
});
