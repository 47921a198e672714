import { chownSync, copyFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addressOf } from '../../lib/store/postgres/address.js';
import { Connection } from '../../lib/store/postgres/connection.js';
import { useCluster } from '../support/postgres.js';
import { scratch } from '../support/run.js';
import { closedPort } from '../support/server.js';
import { makeCertificate } from '../support/tls.js';

const db = useCluster({ needsOwn: true });

/** How a URL connects: `tls`, `plain` or `socket`, or the error. */
async function wayOf(url) {
  try {
    const connection = await Connection.open(addressOf(url, {}), {});
    const statement = 'SELECT ssl, inet_server_addr() IS NULL FROM pg_stat_ssl WHERE pid = pg_backend_pid()';
    const [[isTls, isSocket]] = await connection.query(statement).finally(() => connection.close());
    return isSocket ? 'socket' : isTls ? 'tls' : 'plain';
  } catch (error) {
    return error.message;
  }
}

db.dbTest('a URL connects as it does in psql', async (t) => {
  const { folder, port, password } = db.cluster;
  const data = join(folder, 'data');
  const at = (place, query = '', user = 'crawler') =>
    wayOf(`postgres://${user}:${password}@${place}/postgres?${query}`);
  const local = (query, user) => at(`localhost:${port}`, query, user);
  process.env.HOME = scratch(t);
  t.deepEqual([await local(), await local('sslmode=prefer'), await local('sslmode=allow')], Array(3).fill('plain'));

  makeCertificate(data, 'server', 'localhost');
  chownSync(join(data, 'server.key'), statSync(data).uid, statSync(data).gid);
  await db.cluster.query(`CREATE ROLE secure LOGIN PASSWORD '${password}'`);
  const rules = readFileSync(join(data, 'pg_hba.conf'), 'utf8');
  writeFileSync(join(data, 'pg_hba.conf'), `hostnossl all secure all reject\n${rules}`);
  writeFileSync(join(data, 'postgresql.conf'), `ssl = on\nunix_socket_directories = '${folder}'\n`, { flag: 'a' });
  await db.cluster.stop();
  await db.cluster.start();
  t.deepEqual(
    [await local(), await local('sslmode=require'), await local('sslmode=allow'), await local('sslmode=disable')],
    ['tls', 'tls', 'plain', 'plain'],
  );
  t.is(await local('sslmode=allow', 'secure'), 'tls');
  t.regex(await local('sslmode=verify-full'), /self.signed certificate/);
  t.regex(await local('sslmode=verify-ca'), /needs sslrootcert/);
  t.regex(await local('sslmode=yes'), /sslmode: expected disable, allow/);

  const home = join(process.env.HOME, '.postgresql');
  mkdirSync(home);
  copyFileSync(join(data, 'server.crt'), join(home, 'root.crt'));
  t.deepEqual([await local('sslmode=verify-full'), await at(`127.0.0.1:${port}`, 'sslmode=verify-ca')], ['tls', 'tls']);
  t.regex(await at(`127.0.0.1:${port}`, 'sslmode=verify-full'), /does not match certificate/);
  makeCertificate(home, 'root', 'other.test');
  t.regex(await local('sslmode=require'), /self.signed certificate/);
  t.is(await local('sslmode=prefer'), 'plain');

  const dead = await closedPort();
  t.deepEqual(
    [
      await at('', `host=${folder}&port=${port}&sslmode=require`),
      await at(`${encodeURIComponent(folder)}:${port}`),
      await at(`127.0.0.1:${dead},[::1]:${dead},localhost:${port}`, 'target_session_attrs=read-write'),
      await at('', `host=127.0.0.1,127.0.0.1&port=${dead},${port}`),
    ],
    ['socket', 'socket', 'plain', 'plain'],
  );
  t.regex(await local('target_session_attrs=standby'), /is no standby/);
});
