/**
 * Sets `into[at]` to `from[places[at]]` for the first `count` places. Many processors, and most in a cloud, start no read before
 * an earlier write is settled. Reading eight at a time lets their cache misses overlap, which is up to three times as fast.
 */
export function gather(from: Int32Array, places: Int32Array, count: number, into: Int32Array): void {
  let at = 0;
  for (; at + 8 <= count; at += 8) {
    const a = from[places[at]!]!;
    const b = from[places[at + 1]!]!;
    const c = from[places[at + 2]!]!;
    const d = from[places[at + 3]!]!;
    const e = from[places[at + 4]!]!;
    const f = from[places[at + 5]!]!;
    const g = from[places[at + 6]!]!;
    const h = from[places[at + 7]!]!;
    into[at] = a;
    into[at + 1] = b;
    into[at + 2] = c;
    into[at + 3] = d;
    into[at + 4] = e;
    into[at + 5] = f;
    into[at + 6] = g;
    into[at + 7] = h;
  }
  for (; at < count; at++) into[at] = from[places[at]!]!;
}
