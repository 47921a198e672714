import { InputError } from '../../core/input-error.js';
import { type Wanted, rowBatches } from '../../core/input/table.js';
import type { TextInput } from '../../core/input/unpacked.js';
import { quoted } from '../../core/printable.js';
import { IdList } from '../storage/id-list.js';
import { NameTable } from '../storage/name-table.js';

const IDS_AND_NAMES: Wanted = {
  headings: [/^(?:(?:node|vertex)[ _-]?)?(?:id|index)$/i, /^(?:name|label|url|domain|host)$/i],
  fits: (cells) => cells.length > 1,
};

/** The ids that an edge list uses in the place of names. */
export interface Vertices {
  ids: NameTable;
  /** By the place of an id in `ids`, that of its name. */
  names: IdList;
}

/** Reads `id name` rows, and gives each name a place in `names`. Ids with one name are one node. */
export async function readVertices(input: TextInput, names: NameTable): Promise<Vertices> {
  const vertices = { ids: new NameTable(), names: new IdList() };
  for await (const rows of rowBatches(input, IDS_AND_NAMES)) {
    for (const [line, id = '', name] of rows) {
      if (!name) throw new InputError(`line ${line}: expected an id and a name; got ${quoted(id)}`);
      const [place, node] = [vertices.ids.idOf(id), names.idOf(name)];
      if (place < vertices.names.length && vertices.names.at(place) !== node)
        throw new InputError(`line ${line}: the id ${quoted(id)} has another name already`);
      vertices.names.set(place, node);
    }
  }
  if (vertices.ids.length === 0) throw new InputError('expected rows of an id and a name; it has none');
  return vertices;
}
