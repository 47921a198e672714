import { createSocket } from 'node:dgram';
import dns from 'node:dns';
import { once } from 'node:events';

const LOOPBACK = { 1: [127, 0, 0, 1], 28: [...Array(15).fill(0), 1] };

/**
 * Makes a loopback name server the only one of this process, and `env` of a child. `answer` gets a name and whether IPv4 is asked for, and gives
 * true for the loopback address, false for no address, or null for no such name.
 */
export async function nameServer(t, answer = (name, isIpv4) => (name === 'missing.test' ? null : isIpv4)) {
  const socket = createSocket('udp4');
  const asked = [];
  let isOpen = true;
  const serve = async (query, { port }) => {
    const end = query.indexOf(0, 12);
    const name = query
      .toString('latin1', 13, end)
      .replace(/[\0-\x1f]/g, '.')
      .toLowerCase();
    const type = query[end + 2];
    if (type === 1) asked.push(name);
    const found = await answer(name, type === 1);
    const head = [query[0], query[1], 0x81, found === null ? 0x83 : 0x80, 0, 1, 0, Number(found), 0, 0, 0, 0];
    const record = found ? [0xc0, 12, 0, type, 0, 1, 0, 0, 0, 60, 0, LOOPBACK[type].length, ...LOOPBACK[type]] : [];
    if (isOpen) socket.send(Buffer.from([...head, ...query.subarray(12, end + 5), ...record]), port, '127.0.0.1');
  };
  await once(socket.on('message', (query, sender) => void serve(query, sender)).bind(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${socket.address().port}`;
  dns.setServers([address]);
  const script = `import dns from 'node:dns'; dns.setServers(['${address}']);`;
  t.teardown(() => {
    isOpen = false;
    socket.close();
  });
  return { asked, env: { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(script)}` } };
}
