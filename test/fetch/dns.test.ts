import { createSocket } from 'node:dgram';
import dns from 'node:dns';
import { once } from 'node:events';
import { join } from 'node:path';
import test from 'ava';
import { Dns } from '../../lib/fetch/dns.js';
import { crawl, readSeeds } from '../../lib/index.js';
import { crawled, ending, scratch } from '../support/run.js';
import { serve, until } from '../support/server.js';

/** Makes a loopback name server the only one of this process. It gives 127.0.0.1 for every name but missing.test. */
async function nameServer(t, { isHolding = false } = {}) {
  const socket = createSocket('udp4');
  const asked = [];
  const held = [];
  socket.on('message', (query, { port }) => {
    const end = query.indexOf(0, 12);
    const name = query
      .toString('latin1', 13, end)
      .replace(/[\0-\x1f]/g, '.')
      .toLowerCase();
    const isForIpv4 = query[end + 2] === 1;
    const hasAnswer = isForIpv4 && name !== 'missing.test';
    const head = [
      query[0],
      query[1],
      0x81,
      name === 'missing.test' ? 0x83 : 0x80,
      0,
      1,
      0,
      Number(hasAnswer),
      0,
      0,
      0,
      0,
    ];
    const record = hasAnswer ? [0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, 127, 0, 0, 1] : [];
    const send = () =>
      socket.send(Buffer.from([...head, ...query.subarray(12, end + 5), ...record]), port, '127.0.0.1');
    if (isForIpv4) asked.push(name);
    if (isHolding) held.push(send);
    else send();
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  dns.setServers([`127.0.0.1:${socket.address().port}`]);
  t.teardown(() => socket.close());
  return { asked, held };
}

test.serial('many names are looked up at once, and each once', async (t) => {
  const server = await nameServer(t, { isHolding: true });
  const resolver = new Dns();
  const lookups = Array.from({ length: 60 }, (_, at) => resolver.addressesOf(`h${at % 30}.test`));
  await until(() => server.held.length === 60);
  for (const send of server.held) send();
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
