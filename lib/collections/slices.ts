export function* slices<T>(items: readonly T[], size = 256): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
