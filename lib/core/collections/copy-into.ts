/** Returns where the copy ends. `set` would copy to or from shared memory as slowly as a byte at a time. */
export function copyInto(target: Buffer, start: number, source: Buffer): number {
  if (source.length > 0) target.fill(source, start, start + source.length);
  return start + source.length;
}
