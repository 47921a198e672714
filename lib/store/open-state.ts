import type { AnyOptions } from '../option-rules.js';
import { warn } from '../options.js';
import { StateReader } from './sqlite/reader.js';
import { SqliteStore } from './sqlite/sqlite-store.js';
import { type Access, openStateFile } from './sqlite/state-file.js';
import { conflict, continued, type StoredOptions, toStored } from './stored-options.js';

export interface OpenState<Store, Options> {
  store: Store;
  /** The given options, completed by those that the state holds. */
  options: Options;
}

/** Opens a state for a crawl or recrawl, and checks the options against it. */
export function openState<Options extends AnyOptions>(
  name: string,
  given: Options,
  { mayCreate, inherits }: { mayCreate: boolean; inherits: boolean },
): OpenState<SqliteStore, Options> {
  let options = given;
  const file = openStateFile(name, mayCreate ? 'create' : 'write', (db) => {
    const stored = db.meta<StoredOptions>('options');
    // Until it has a seed, a state holds nothing that options could contradict.
    if (!stored || !db.get('SELECT 1 FROM seeds')) return;
    const why = conflict(stored, given);
    if (why) throw db.refusal(why);
    options = continued(stored, given, inherits);
    if (stored.hadSecrets && !toStored(given).hadSecrets) {
      warn(
        given,
        `${name}: the last run had --header or --proxy, which are not stored; give them again if they matter`,
      );
    }
  });
  try {
    file.db.setMeta('options', toStored(options));
    return { store: new SqliteStore(file, options.keepPages ?? false), options };
  } catch (error) {
    file.close();
    throw error;
  }
}

function openReader<Options extends AnyOptions>(
  name: string,
  given: Options,
  access: Access,
): OpenState<StateReader, Options> {
  let options = given;
  const file = openStateFile(name, access, (db) => {
    const stored = db.meta<StoredOptions>('options');
    if (stored) options = continued(stored, given, true);
  });
  return { store: new StateReader(file), options };
}

/** Opens a snapshot of a state, which a crawl may be writing. */
export function readStateFile<Options extends AnyOptions>(
  name: string,
  given: Options,
): OpenState<StateReader, Options> {
  return openReader(name, given, 'read');
}

/** Opens a state as its only writer, for work other than crawling. */
export function lockStateFile<Options extends AnyOptions>(
  name: string,
  given: Options,
): OpenState<StateReader, Options> {
  return openReader(name, given, 'write');
}
