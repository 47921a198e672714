/** Reads items until those so far `suffice` or the input ends. Returns them, and the whole input from its start. */
export async function peek<T>(
  input: AsyncGenerator<T>,
  suffice: (items: T[]) => boolean,
): Promise<[start: T[], all: AsyncGenerator<T>]> {
  const start: T[] = [];
  for (let next = await input.next(); !next.done; next = await input.next()) {
    start.push(next.value);
    if (suffice(start)) break;
  }
  async function* all(): AsyncGenerator<T> {
    try {
      yield* start;
      yield* input;
    } finally {
      await input.return(undefined);
    }
  }
  return [start, all()];
}
