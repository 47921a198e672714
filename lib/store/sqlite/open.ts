import type { AnyOptions } from '../../core/options/options.js';
import { StateReader } from '../sql/reader.js';
import {
  continued,
  type Opened,
  type Opening,
  resumed,
  started,
  type StoredOptions,
  type Terms,
  toStored,
} from '../stored-options.js';
import type { Database } from './database.js';
import { sqliteSql } from './sqlite-sql.js';
import { SqliteStore } from './sqlite-store.js';
import { openStateFile } from './state-file.js';

export function openSqliteStore<Options extends AnyOptions>(
  name: string,
  given: Options,
  { purpose, inherits }: Opening,
): Opened<SqliteStore, Options> {
  let terms: Terms<Options> | undefined;
  function accept(db: Database): void {
    const stored = db.meta<StoredOptions>('options');
    // Until it has a seed, a state holds nothing that options could contradict.
    if (stored && db.get('SELECT 1 FROM seeds')) terms = resumed(name, stored, given, inherits);
  }
  const file = openStateFile(name, purpose === 'crawl' ? 'create' : 'write', accept, given);
  try {
    terms ??= started(given);
    file.db.setMeta('options', toStored(terms));
    return { store: new SqliteStore(file, terms), options: terms.options };
  } catch (error) {
    file.close();
    throw error;
  }
}

export function openSqliteReader<Options extends AnyOptions>(
  name: string,
  given: Options,
  access: 'read' | 'write',
): Opened<StateReader, Options> {
  let terms: Terms<Options> = { options: given, facts: [] };
  function accept(db: Database): void {
    const stored = db.meta<StoredOptions>('options');
    if (stored) terms = continued(stored, given, true);
  }
  const file = openStateFile(name, access, accept, given);
  return { store: new StateReader(sqliteSql(file), terms), options: terms.options };
}
