import test from 'ava';
import { postgresFolder, startCluster } from './cluster.js';

/** In CI a missing server is a failure, which the hook that starts it reports. */
const isSkipped = !postgresFolder() && !process.env.CI;

/**
 * One cluster for the calling test file. `dbTest` runs a test on it, or says that it is skipped.
 * `fresh` gives the URL of a schema that nothing has used.
 */
export function useCluster() {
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
    db.cluster = await startCluster(['fsync = off']);
  });
  test.after.always(() => db.cluster?.remove());
  return db;
}
