export const BANG: u8 = 0x21;
export const QUOTE: u8 = 0x22;
export const HASH: u8 = 0x23;
export const AMPERSAND: u8 = 0x26;
export const APOSTROPHE: u8 = 0x27;
export const SLASH: u8 = 0x2f;
export const COLON: u8 = 0x3a;
export const LESS: u8 = 0x3c;
export const EQUALS: u8 = 0x3d;
export const GREATER: u8 = 0x3e;
export const QUESTION: u8 = 0x3f;

export const NOWHERE: usize = 0;
/** An href is noted as its start, its end, what the memo knows of it, and the start and end of its anchor's content. */
export const SPAN_BYTES: usize = 20;

/** Up to 8 bytes as a number, with the first in the lowest place. */
export function word(at: usize, length: usize): u64 {
  return load<u64>(at) & select<u64>(u64.MAX_VALUE, (u64(1) << u64(length * 8)) - 1, length >= 8);
}

export function isSpace(byte: u8): bool {
  return byte === 0x20 || byte === 0x0a || byte === 0x09 || byte === 0x0d || byte === 0x0c;
}

export function isLetter(byte: u8): bool {
  return u32((byte | 0x20) - 0x61) < 26;
}

/** A bit for each of the 16 bytes at `at` that is `byte`. */
export function matches(at: usize, byte: u8): i32 {
  return i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(byte)));
}

/** The next such byte. There is always one, since the page is followed by each byte that is searched for. */
export function find(from: usize, byte: u8): usize {
  let at = from;
  while (matches(at, byte) === 0) at += 16;
  return at + ctz(matches(at, byte));
}

/** The last such byte before `before`, and not before `from`. */
export function findLast(before: usize, from: usize, byte: u8): usize {
  for (let at = before; at > from; at -= 16) {
    const found = matches(at - 16, byte);
    if (found !== 0) return select<usize>(at + 15 - clz(found), NOWHERE, at + 15 - clz(found) >= from);
  }
  return NOWHERE;
}
