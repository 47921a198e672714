// The scanner passes over text and over tags that it is sure of, and stops at the `<` of anything else. It starts between
// tags, and stops between tags, as the HTML tokeniser would have it. It never looks beyond the tag that it stops at.

import {
  AMPERSAND,
  APOSTROPHE,
  BANG,
  EQUALS,
  find,
  GREATER,
  HASH,
  isLetter,
  isSpace,
  LESS,
  matches,
  QUOTE,
  SLASH,
  word,
} from './bytes';

const UNSURE: usize = 0;
const HREF_IS: u64 = 0x223d66657268; // href="
const COMMENT_OPEN: u32 = 0x2d2d213c; // <!--
const DASHES: u16 = 0x2d2d; // --
const UPPER_TO_LOWER: u64 = 0x20202020;
const AMP: u64 = 0x3b706d6126; // &amp;

let span: usize = 0;

/** Where the start and the end of the next href are written. */
export function nextSpan(): usize {
  return span;
}

/**
 * Returns where it stopped. `stops` has a byte for each first three letters of a name: bit 0 stops at such start tags,
 * and bit 1 at end tags. With `spans` it notes the hrefs of plain `a` tags there, and with 0 it stops at every `a`.
 */
export function scan(from: usize, end: usize, stops: usize, spans: usize): usize {
  span = spans;
  let at = find(from, LESS);
  while (at < end) {
    const after = afterTag(at, end, stops);
    if (after === UNSURE) return at;
    at = find(after, LESS);
  }
  return end;
}

function afterTag(open: usize, end: usize, stops: usize): usize {
  const isEndTag = u32(load<u8>(open, 1) === SLASH);
  const name = open + 1 + isEndTag;
  const letters = load<u32>(name);
  const stop = load<u8>(stops + (((letters & 31) << 10) | ((letters >> 3) & (31 << 5)) | ((letters >> 16) & 31)));
  if (!isLetter(u8(letters))) return load<u32>(open) === COMMENT_OPEN ? afterComment(open + 4, end) : UNSURE;
  if (((stop >> u8(isEndTag)) & 1) !== 0) return UNSURE;
  // `<a` and then white space or a slash, which come before the digits. A longer name gains only a closer look.
  if ((load<u8>(open, 1) | 0x20) === 0x61 && load<u8>(open, 2) <= SLASH) return afterAnchor(open + 2, end);
  return afterGreater(name, end);
}

/** The dashes that open a comment can also close it. `--!>` is left to the skimmer. */
function afterComment(from: usize, end: usize): usize {
  for (let at = find(from, GREATER); at < end && load<u8>(at - 1) !== BANG; at = find(at + 1, GREATER)) {
    if (load<u16>(at - 2) === DASHES) return at + 1;
  }
  return UNSURE;
}

/**
 * A tag ends at its first `>`, unless that is inside a quoted value. Then the last quote of that kind before it opened
 * the value, so it follows `=` or white space.
 */
function afterGreater(from: usize, end: usize): usize {
  let isInDouble: bool = false;
  let isInSingle: bool = false;
  let at = from - 16;
  let greater = 0;
  while (greater === 0) {
    at += 16;
    greater = matches(at, GREATER);
    const before = (greater - 1) & ~greater;
    const doubles = matches(at, QUOTE) & before;
    const singles = matches(at, APOSTROPHE) & before;
    isInDouble = select<bool>(mayOpenValue(at + 31 - clz(doubles)), isInDouble, doubles !== 0);
    if (singles !== 0) isInSingle = mayOpenValue(at + 31 - clz(singles));
  }
  const close = at + ctz(greater);
  return isInDouble || isInSingle || close >= end ? UNSURE : close + 1;
}

function mayOpenValue(quote: usize): bool {
  const previous = load<u8>(quote - 1);
  return (i32(previous === EQUALS) | i32(previous <= 0x20)) !== 0;
}

/** An `a` is plain if its attributes, up to the href, are all of the form ` name="value"`. */
function afterAnchor(from: usize, end: usize): usize {
  if (span === 0) return UNSURE;
  let at = from;
  while (at < end && isSpace(load<u8>(at))) {
    while (isSpace(load<u8>(at))) at++;
    if ((word(at, 6) | UPPER_TO_LOWER) === HREF_IS) return afterHref(at + 6, end);
    if (!isLetter(load<u8>(at))) return UNSURE;
    while (isLetter(load<u8>(at)) || load<u8>(at) === 0x2d) at++;
    if (load<u8>(at) !== EQUALS || load<u8>(at, 1) !== QUOTE) return UNSURE;
    at = find(at + 2, QUOTE) + 1;
  }
  return UNSURE;
}

/** Notes an href, less its fragment, if it is printable ASCII with no reference but `&amp;`. */
function afterHref(start: usize, end: usize): usize {
  let at = nextUnusual(start);
  for (let byte = load<u8>(at); byte !== QUOTE && byte !== HASH; byte = load<u8>(at)) {
    if (i8(byte) <= 0x20 || (byte === AMPERSAND && word(at, 5) !== AMP)) return UNSURE;
    at = nextUnusual(at + 1);
  }
  const quote = find(at, QUOTE);
  const after = quote < end ? afterGreater(quote + 1, end) : UNSURE;
  if (after === UNSURE) return UNSURE;
  store<u32>(span, u32(start));
  store<u32>(span, u32(at), 4);
  span += 8;
  return after;
}

/** The next byte up to `&`. Compared with their sign, the bytes beyond ASCII are among them. */
function nextUnusual(from: usize): usize {
  let at = from;
  while (unusual(at) === 0) at += 16;
  return at + ctz(unusual(at));
}

function unusual(at: usize): i32 {
  return i8x16.bitmask(i8x16.le_s(v128.load(at), i8x16.splat(AMPERSAND)));
}
