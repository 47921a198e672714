import test from 'ava';
import { Cookies } from '../../lib/fetch/cookies/cookie-jars.js';
import { crawl } from '../../lib/index.js';
import { html, redirect, reply, serve } from '../support/server.js';

const setting = (location) => reply(302, { location, 'set-cookie': 'seen=1; Path=/' });
const gate = (otherwise) => (request, response) => (request.headers.cookie ? html('') : otherwise)(request, response);

async function outcomes(t, routes) {
  const site = await serve(t, routes);
  return (await crawl(site.url()).toArray()).map(
    ({ url, outcome, reason }) => `${new URL(url).pathname} ${reason ?? outcome}`,
  );
}

test.serial('a page that redirects to itself with a cookie is reached', async (t) => {
  t.deepEqual(await outcomes(t, { '/': gate(setting('/')) }), ['/ ok']);
});

test.serial('a page that sends us round for a cookie is reached, and emitted once', async (t) => {
  t.deepEqual(await outcomes(t, { '/': gate(redirect('/set')), '/set': setting('/back'), '/back': redirect('/') }), [
    '/set redirect',
    '/back redirect',
    '/ ok',
  ]);
});

test.serial('a cookie that does not help ends in a loop', async (t) => {
  t.deepEqual(await outcomes(t, { '/': setting('/') }), ['/ redirect-loop']);
  t.deepEqual(
    await outcomes(t, { '/': setting('/b'), '/b': setting('/') }).then((rows) => [
      rows.length,
      rows.at(-1).endsWith('loop'),
    ]),
    [2, true],
  );
});

test('cookies keep to their domain, path, scheme and lifetime', (t) => {
  const cookies = new Cookies();
  const lines = [
    'host=1',
    'wide=1; Domain=a.co.uk',
    'suffix=1; Domain=co.uk',
    'deep=1; Path=/d',
    'safe=1; Secure',
    'old=1; Max-Age=0',
  ];
  cookies.remember('https://www.a.co.uk/', lines);
  const urls = ['https://www.a.co.uk/d/x', 'http://www.a.co.uk/', 'http://sub.a.co.uk/', 'http://b.co.uk/'];
  t.deepEqual(
    urls.map((url) => cookies.headerFor(url)),
    ['deep=1; host=1; wide=1; safe=1', 'host=1; wide=1', 'wide=1', ''],
  );
});

test('the jar is bounded for a site and in all', (t) => {
  const cookies = new Cookies();
  for (let at = 0; at < 200; at++) cookies.remember('http://a.test/', [`c${at}=1`, `huge=${'x'.repeat(5000)}`]);
  t.regex(cookies.headerFor('http://a.test/'), /^c150=1(; c\d+=1){49}$/);
  for (let at = 0; at < 7000; at++) cookies.remember(`http://h${at}.test/`, [`c=${'x'.repeat(4000)}`]);
  t.deepEqual(
    ['a', 'h6999'].map((name) => cookies.headerFor(`http://${name}.test/`) !== ''),
    [false, true],
  );
});

test.serial('a gate that several URLs share lets the crawl in, in any order', async (t) => {
  for (const paths of [
    ['/x', '/'],
    ['/', '/x'],
  ]) {
    const site = await serve(t, { '/': gate(redirect('/gate')), '/x': gate(redirect('/gate')), '/gate': setting('/') });
    const pages = await crawl(paths.map((path) => site.url(path))).toArray();
    t.deepEqual(
      pages.filter(({ url }) => url === site.url()).map((page) => page.outcome),
      ['ok'],
    );
  }
});

test('a cookie comes back for an escaped path and for a host with a trailing dot, and never breaks a request', (t) => {
  const cookies = new Cookies();
  cookies.remember('http://a.test/caf%C3%A9/', ['path=1; Path=/caf%C3%A9', 'bad=\x7f']);
  cookies.remember('http://www.b.com.:81/', ['host=1', 'wide=1; Domain=b.com.']);
  t.deepEqual(
    ['http://a.test/caf%C3%A9/x', 'http://a.test/', 'http://www.b.com.:81/x'].map((url) => cookies.headerFor(url)),
    ['path=1', '', 'host=1; wide=1'],
  );
});

test.serial('a cookie that the site replaces is sent once, with its new value', async (t) => {
  const site = await serve(t, { '/': html('<a href=/next>', { 'set-cookie': 'id=new' }), '/next': '' });
  await crawl(site.url(), { header: 'Cookie: id=old; other=1' }).toArray();
  t.deepEqual(
    site.log.slice(1).map(({ headers }) => headers.cookie),
    ['id=old; other=1', 'other=1; id=new'],
  );
});
