import os from 'node:os';
import { syncBuiltinESMExports } from 'node:module';
import tls from 'node:tls';
import test from 'ava';
import { fetchPages } from '../../lib/index.js';
import { ending } from '../support/run.js';
import { until } from '../support/server.js';
import { serveTls } from '../support/tls.js';

os.availableParallelism = () => 2;
syncBuiltinESMExports();

let ownHandshakes = 0;
const { connect } = tls;
tls.connect = (...args) => (ownHandshakes++, connect(...args));
const threads = [];
process.on('worker', (thread) => threads.push(thread));

const HTML = { 'content-type': 'text/html' };
const LARGE = `<p>${'é'.repeat(2 ** 20)}`;

/** Returns a function that fetches from a new host each time, once a thread has taken over the handshakes. */
async function threaded(t, routes, options) {
  const site = await serveTls(t, (path) => routes[path] ?? 'page');
  const stage = fetchPages({ resolve: `*:${site.port}:127.0.0.1`, ...options });
  t.teardown(() => stage.destroy());
  const answers = stage[Symbol.asyncIterator]();
  let host = 0;
  const get = async (path) => (stage.write(site.url(path, `h${host++}.test`)), (await answers.next()).value);
  const before = threads.length;
  await Promise.all(Array.from({ length: 100 }, () => get('/')));
  t.is(threads.length, before, 'a small crawl starts no thread');
  for (let own; own !== ownHandshakes; await get('/')) own = ownHandshakes;
  return get;
}

test.serial("a thread's sockets give whole pages, and keep the limits, the timeout and the cancellation", async (t) => {
  let closed = 0;
  const routes = {
    '/large': LARGE,
    '/endless'(_, response) {
      const pour = () => void response.write('<p>more'.repeat(10_000), (error) => error || pour());
      response.writeHead(200, HTML).on('close', () => closed++);
      pour();
    },
    '/silent': (_, response) => response.on('close', () => closed++),
    '/until-closed': (request) => request.socket.end('HTTP/1.1 200 OK\r\ncontent-type: text/html\r\n\r\n<p>all'),
    '/broken': (request) => request.socket.destroy(),
  };
  const get = await threaded(t, routes, { insecure: true, maxBodyBytes: 2 ** 22, timeoutMs: 3000 });
  const own = ownHandshakes;
  t.is(String((await get('/large')).body), LARGE);
  t.is(String((await get('/until-closed')).body), '<p>all');
  t.deepEqual(ending(await get('/endless')), ['failed', 200, 'too-large']);
  t.deepEqual(ending(await get('/silent')), ['failed', null, 'timeout']);
  t.deepEqual(ending(await get('/broken')), ['failed', null, 'connection']);
  await until(() => closed === 2);
  t.is(ownHandshakes, own);

  await threads.at(-1).terminate();
  t.is((await get('/')).outcome, 'ok', 'the main thread goes on when the other is lost');
});

test.serial('a thread refuses a bad certificate too', async (t) => {
  const get = await threaded(t, {}, { onWarning() {} });
  t.deepEqual(ending(await get('/')), ['failed', null, 'tls']);
});
