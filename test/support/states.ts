import { join } from 'node:path';
import test from 'ava';
import { useCluster } from './postgres.js';
import { sql } from './sql.js';

/** The kinds of state, for tests that hold for both. `fresh` takes the folder that a file would lie in. */
export function stateKinds() {
  const db = useCluster();
  const kind = (name, declare, fresh, run) => ({
    name,
    fresh,
    sql: run,
    test: (title, body) => declare(`${name}: ${title}`, body),
    isSkipped: name === 'PostgreSQL' && db.isSkipped,
  });
  return [
    kind(
      'SQLite',
      test.serial,
      (folder) => join(folder, 'crawl.db'),
      async (state, statement) => sql(state, statement),
    ),
    kind('PostgreSQL', db.dbTest, db.fresh, db.sql),
  ];
}

/** Stands beside those kinds in a test that holds without a state too. */
export const memory = { test: (title, body) => test.serial(`in memory: ${title}`, body), fresh: () => undefined };
