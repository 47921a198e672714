import test from 'ava';
import { databaseAt, postgresFolder, startCluster } from './cluster.js';

/** In CI a missing server is a failure, which the hook that starts it reports. */
const isSkipped = !postgresFolder() && !process.env.CI;

/**
 * A database for the calling test file, on the server that `npm test` has started. A file that stops or configures
 * its server `needsOwn`, and one that is run alone gets its own too. `dbTest` runs a test on it, or says that it is skipped.
 * `fresh` gives the URL of a schema that nothing has used.
 */
export function useCluster({ needsOwn = false } = {}) {
  let schemas = 0;
  const db = {
    isSkipped,
    cluster: null,
    fresh: () => db.cluster.urlOf(`crawl${++schemas}`),
    sql: (url, statement) =>
      db.cluster.query(`SET search_path = ${new URL(url).searchParams.get('schema')}; ${statement}`),
    dbTest: (title, run) =>
      isSkipped ? test.serial.skip(`${title} (PostgreSQL is not installed)`, run) : test.serial(title, run),
  };
  if (isSkipped) return db;
  test.before(async () => {
    const port = needsOwn ? 0 : Number(process.env.TEST_POSTGRES_PORT);
    const name = `test_${crypto.randomUUID().slice(0, 8)}`;
    if (port) await databaseAt(port, 'postgres').query(`CREATE DATABASE ${name}`);
    db.cluster = port ? databaseAt(port, name) : await startCluster(['fsync = off']);
  });
  test.after.always(() => db.cluster?.remove?.());
  return db;
}
