import type { AnyOptions } from '../../core/options/options.js';
import { listOf } from '../../core/options/rules.js';
import { MemoryStore } from '../../store/memory/memory-store.js';
import { started } from '../../store/stored-options.js';
import { type FileChoice, neededFor } from './outputs.js';

/** A store for a crawl without a state, which keeps what the chosen files need. */
export function memoryStoreFor(options: AnyOptions & FileChoice): MemoryStore {
  const facts = new Set(started(options).facts);
  // An audited state knows where its links stand, and a list of them has to be the same without one.
  if (options.audit && listOf(options.write).some((name) => name === 'links' || name === 'parquet'))
    facts.add('linkPlaces');
  return new MemoryStore({ hashes: neededFor(options).includes('hashes'), facts: [...facts] });
}
