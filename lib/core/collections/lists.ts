/** The list under a key, which is added if the map has none. */
export function listAt<Key, Item>(lists: Map<Key, Item[]>, key: Key): Item[] {
  let list = lists.get(key);
  if (!list) lists.set(key, (list = []));
  return list;
}

export function* slices<T>(items: Iterable<T>, size = 256): Generator<T[]> {
  let slice: T[] = [];
  for (const item of items) {
    if (slice.push(item) < size) continue;
    yield slice;
    slice = [];
  }
  if (slice.length > 0) yield slice;
}

export function hasSorted(numbers: Uint32Array, wanted: number): boolean {
  let low = 0;
  for (let high = numbers.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (numbers[middle]! < wanted) low = middle + 1;
    else high = middle;
  }
  return numbers[low] === wanted;
}

/** How often each key occurs, in the order of first occurrence. */
export function countsOf<Key>(keys: Iterable<Key>): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** Computes a value once for each object, or for each object that `keyOf` gives. */
export function derived<From extends object, Value>(
  compute: (from: From) => Value,
  keyOf = (from: From): object => from,
): (from: From) => Value {
  const values = new WeakMap<object, Value>();
  return (from) => {
    const key = keyOf(from);
    if (!values.has(key)) values.set(key, compute(from));
    return values.get(key)!;
  };
}
