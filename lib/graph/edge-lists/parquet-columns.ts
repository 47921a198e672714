import type { KeyValue } from 'hyparquet';
import { InputError } from '../../core/input-error.js';
import { quoted } from '../../core/printable.js';
import { endColumns } from './edge-layout.js';

const WEIGHT = /^weight$/i;
/** What pandas calls row numbers that have no name, also after they have been through a CSV file. */
const ROW_NUMBERS = /^(?:__index_level_\d+__|Unnamed: 0|)$/;

interface EdgeColumns {
  source: string;
  target: string;
  /** The one named so, or else the third. */
  weight: string | undefined;
  /** All but the source, the target and pandas' index. */
  others: string[];
}

function pandasIndex(notes: readonly KeyValue[]): unknown[] {
  try {
    const pandas = JSON.parse(notes.find(({ key }) => key === 'pandas')?.value ?? '{}') as { index_columns?: unknown };
    return [pandas.index_columns].flat();
  } catch {
    // The note is only a hint, and the data may be sound without it.
    return [];
  }
}

/** Which columns of a Parquet file hold the edges. `notes` is its key-value metadata. */
export function edgeColumns(all: readonly string[], notes: readonly KeyValue[] = []): EdgeColumns {
  const index = pandasIndex(notes);
  const names = all.filter((name) => !ROW_NUMBERS.test(name) && !index.includes(name));
  const headed = endColumns(all).map((column) => all[column]);
  const [source, target] = headed.includes(undefined) ? names.filter((name) => !WEIGHT.test(name)) : headed;
  if (source === undefined || target === undefined)
    throw new InputError(`expected a source and a target column; got ${all.map(quoted).join(', ') || 'none'}`);
  const others = names.filter((name) => name !== source && name !== target);
  const weight = others.find((name) => WEIGHT.test(name)) ?? others.find((name) => name === names[2]);
  const repeated = [source, target, weight].find((name) => name && all.indexOf(name) !== all.lastIndexOf(name));
  if (repeated) throw new InputError(`two columns are named ${quoted(repeated)}`);
  return { source, target, weight, others };
}
