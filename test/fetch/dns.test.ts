import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import test from 'ava';
import { Dns } from '../../lib/fetch/network/dns.js';
import { crawl, readSeeds } from '../../lib/index.js';
import { nameServer } from '../support/name-server.js';
import { crawled, ending, scratch } from '../support/run.js';
import { serve, until } from '../support/server.js';

test.serial('many names are looked up at once, and each once', async (t) => {
  const held = [];
  const server = await nameServer(t, (_name, isIpv4) => new Promise((resolve) => held.push(() => resolve(isIpv4))));
  const resolver = new Dns();
  const lookups = Array.from({ length: 60 }, (_, at) => resolver.addressesOf(`h${at % 30}.test`));
  await until(() => held.length === 60);
  for (const send of held) send();
  t.deepEqual(await Promise.all(lookups), Array(60).fill(['127.0.0.1']));
  await resolver.addressesOf('h0.test');
  t.is(server.asked.length, 30);
});

test.serial('the hosts file comes first', async (t) => {
  const server = await nameServer(t);
  const resolver = new Dns({
    hosts: join(scratch(t, { hosts: '# 127.0.0.8 wiki.test\r\n127.0.0.9\tbox Wiki.test # ours\r\n' }), 'hosts'),
  });
  t.deepEqual([await resolver.addressesOf('wiki.test'), server.asked], [['127.0.0.9'], []]);
});

test.serial('a missing name is a dns failure, and a listed name cannot lead inside', async (t) => {
  await nameServer(t);
  const site = await serve(t, { '/': '' });
  t.deepEqual(ending((await crawled(site.url('/', 'missing.test')))['/']), ['failed', null, 'dns']);
  t.like(await crawl(readSeeds([site.url('/', 'inside.test')])).toArray(), [{ reason: 'private-address' }]);
  t.deepEqual(site.log, []);
  t.like(await crawl([site.url('/', 'inside.test')]).toArray(), [{ outcome: 'ok' }]);
});

test.serial('an only, IPv6, address is waited for, also where the other question gets no answer', async (t) => {
  const never = new Promise(() => {});
  await nameServer(t, (name, isIpv4) =>
    isIpv4 ? name === 'mute.test' && never : setTimeout(name === 'slow.test' ? 3500 : 0, true),
  );
  const resolver = new Dns();
  t.teardown(() => resolver.close());
  t.deepEqual(await Promise.all(['slow.test', 'mute.test'].map((name) => resolver.addressesOf(name))), [
    ['::1'],
    ['::1'],
  ]);
});

test.serial('the search list completes a name, in the order that ndots gives', async (t) => {
  const server = await nameServer(t, (name, isIpv4) => (name.endsWith('.two.test') ? isIpv4 : null));
  const resolvConf = join(
    scratch(t, { conf: 'domain no.test\nsearch one.test two.test # ours\noptions ndots:2\n' }),
    'conf',
  );
  const resolver = new Dns({ resolvConf });
  for (const name of ['wiki.eng', 'a.wiki.eng']) t.deepEqual(await resolver.addressesOf(name), ['127.0.0.1']);
  await t.throwsAsync(resolver.addressesOf('wiki.eng.'), { message: 'dns' });
  const asked = 'wiki.eng.one.test wiki.eng.two.test a.wiki.eng a.wiki.eng.one.test a.wiki.eng.two.test wiki.eng';
  t.is(server.asked.join(' '), asked);
});
