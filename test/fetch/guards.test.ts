import test from 'ava';
import { kindOfAddress } from '../../lib/core/url/address.js';
import { parseSeed } from '../../lib/core/url/seed.js';
import { SeedTrust } from '../../lib/core/url/seed-trust.js';
import { mayReach } from '../../lib/fetch/network/dial.js';
import { crawl, readSeeds } from '../../lib/index.js';
import { cli, crawled, listening } from '../support/run.js';
import { linking, redirect, serve, text } from '../support/server.js';

test('only global unicast addresses are public', (t) => {
  const kinds = {
    public: '8.8.8.8 172.32.0.1 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808 2002:808:808::',
    loopback: '127.0.0.1 127.9.9.9 ::1 ::ffff:7f00:1',
    private: `0.0.0.0 10.0.0.1 100.64.0.1 169.254.169.254 172.16.0.1 192.0.0.1 192.168.1.1 198.18.0.1 224.0.0.1 255.255.255.255
      :: ::808:808 ::8.8.8.8 ::ffff:10.0.0.1 fd00::1 fe80::1%eth0 fec0::1 ff02::1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1`,
  };
  for (const [kind, addresses] of Object.entries(kinds)) {
    for (const address of addresses.split(/\s+/)) t.is(kindOfAddress(address), kind, address);
  }
});

test('a named seed opens its domain, a literal one its address, and a listed name nothing', (t) => {
  const trust = new SeedTrust();
  trust.name(parseSeed('wiki.test'));
  for (const seed of ['wiki.test', 'listed.test', 'http://10.0.0.5/']) trust.add(parseSeed(seed));
  const reaches = (host, address, policy = 'seeds', isMapped = false) =>
    mayReach(policy, { url: `http://${host}/`, address, isMapped }, trust);
  t.true(
    reaches('www.wiki.test', '10.0.0.1') &&
      reaches('10.0.0.5:81', '10.0.0.5') &&
      reaches('x.test', '10.0.0.1', 'seeds', true),
  );
  t.false(
    reaches('listed.test', '10.0.0.1') || reaches('sub.wiki.test', '10.0.0.1') || reaches('wiki.test:81', '10.0.0.1'),
  );
  t.false(reaches('10.0.0.6', '10.0.0.6') || reaches('x.test', '10.0.0.5') || reaches('x.test', '127.0.0.1'));
  t.false(reaches('wiki.test', '10.0.0.1', 'deny', true));
  t.true(reaches('x.test', '10.0.0.1', 'allow') && reaches('x.test', '8.8.8.8', 'deny'));
  trust.add(parseSeed('localhost:3000'));
  t.true(reaches('x.test', '127.0.0.2') && reaches('[::1]', '::1'));
  t.false(reaches('x.test', '10.0.0.1'));
});

test.serial('no link, redirect, robots.txt or sitemap leads to a private address', async (t) => {
  const inner = await serve(t, () => '');
  const site = await serve(t, {
    'a.test/robots.txt': text(`Sitemap: ${inner.url('/map')}`),
    'a.test/': linking(
      inner.url('/link'),
      inner.url('/name', 'localhost'),
      inner.url('/number', '2130706433'),
      '/go',
      'http://b.test:PORT/b',
    ),
    'a.test/go': redirect(inner.url('/redirect', '[::ffff:127.0.0.1]')),
    'b.test/robots.txt': redirect(inner.url('/rules')),
  });
  for (const ignoreRobots of [false, true]) {
    const pages = await crawled(
      site.url('/', 'a.test'),
      listening({ scope: 'all', sitemaps: true, resolve: site.resolve, ignoreRobots }),
    );
    for (const path of ['/link', '/name', '/number', '/redirect', ...(ignoreRobots ? [] : ['/b'])]) {
      t.like(pages[path], { outcome: 'skipped', reason: 'private-address' }, path);
    }
  }
  t.deepEqual([inner.log, inner.sockets.size], [[], 0]);
  await crawled(site.url('/', 'a.test'), { scope: 'all', resolve: site.resolve, privateAddresses: 'allow' });
  t.true(inner.paths().includes('/link'));
});

test.serial('a private name is reached from an array, but not from a list', async (t) => {
  const site = await serve(t, { '/': '' });
  const url = site.url('/', 'app.localhost');
  t.like(await crawl(readSeeds([url])).toArray(), [{ reason: 'private-address' }]);
  t.like(await crawl([url], { privateAddresses: 'deny' }).toArray(), [{ reason: 'private-address' }]);
  t.like(await crawl([url]).toArray(), [{ outcome: 'ok' }]);
  t.is((await cli(t, [], { stdin: url })).status, 1);
  t.is((await cli(t, [url])).status, 0);
});

test.serial("headers reach the seeds' domains, secrets the first seed's site, and cookies their own", async (t) => {
  const site = await serve(t, (path, host) => {
    if (host + path !== 'a.test/') return path === '/' ? linking('http://www.a.test:PORT/back') : undefined;
    return (_request, response) =>
      response.writeHead(302, { location: site.url('/', 'b.test'), 'set-cookie': 'jar=1' }).end();
  });
  const header = ['Authorization: Bearer x', 'Cookie: mine=1', 'X-Team: us'];
  await crawled([site.url('/', 'a.test'), site.url('/', 'c.test')], { scope: 'all', resolve: site.resolve, header });
  const seen = (name) => {
    const requests = site.log.filter(({ host }) => host === name);
    return [
      ...new Set(requests.map(({ headers }) => [headers.authorization, headers.cookie, headers['x-team']].join())),
    ];
  };
  t.deepEqual(['a.test', 'www.a.test', 'b.test', 'c.test'].map(seen), [
    ['Bearer x,mine=1,us'],
    ['Bearer x,mine=1,us'],
    [',,'],
    [',,us'],
  ]);
});

test('secrets never go over http when the first seed was https', (t) => {
  const trust = new SeedTrust();
  trust.add(parseSeed('https://a.test/'));
  t.deepEqual(
    ['https://a.test/', 'http://a.test/'].map((url) => trust.allowsSecrets(url)),
    [true, false],
  );
});

test.serial('a password goes to its own origin, and with control characters reaches no output', async (t) => {
  const site = await serve(t, {
    'a.test/':
      '<title>\u001b]0;x\u0007\u009b</title><a href="http://u:hunter2@b.test:PORT/">http://u:hunter2@b.test/\u001b[2J</a><a href=/go>',
    '/go': redirect('http://u:hunter2@c.test:1/%1b'),
  });
  const stdin = `${site.url('/', 'me:hunter2@a.test')}\nftp://me:hunter2@a.test/\u001b[2J\nme:hunter2@a.test`;
  const flags = '--scope all --exclude c.test --ndjson --verbose --write links,edges,stats'.split(' ');
  const run = await cli(t, [...site.flags, ...flags], { stdin });
  for (const output of [
    run.stdout,
    run.stderr,
    ...['pages.csv', 'links.csv', 'domain_links.csv', 'stats.json'].map(run.read),
  ]) {
    t.notRegex(output, /hunter2|[\x07\x1b\x9b]|u001b/);
  }
  const sent = new Set(site.log.map(({ host, headers }) => `${host} ${headers.authorization}`));
  t.deepEqual([...sent], [`a.test Basic ${btoa('me:hunter2')}`, 'b.test undefined']);
  for (const args of [
    ['--header', 'Authorization hunter2'],
    ['--proxy', 'socks5://me:hunter2@localhost'],
    ['--prxy=http://me:hunter2@localhost'],
  ]) {
    t.notRegex((await cli(t, args)).stderr, /hunter2/);
  }
});
