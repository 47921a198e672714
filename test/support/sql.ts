import { DatabaseSync } from '@photostructure/sqlite';

/** Runs one statement on a state, as a user's own tool would. */
export function sql(path, statement) {
  const db = new DatabaseSync(path, { timeout: 5000 });
  try {
    return db
      .prepare(statement)
      .all()
      .map((row) => ({ ...row }));
  } finally {
    db.close();
  }
}
