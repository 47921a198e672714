// The scanner passes over text and over tags that it is sure of, and stops at the `<` of anything else. It starts between
// tags, and stops between tags, as the HTML tokeniser would have it. It looks at no byte more than a few times.

import {
  AMPERSAND,
  APOSTROPHE,
  BANG,
  EQUALS,
  find,
  findLast,
  GREATER,
  HASH,
  isLetter,
  isSpace,
  LESS,
  matches,
  NOWHERE,
  QUESTION,
  QUOTE,
  SLASH,
  SPAN_BYTES,
  word,
} from './bytes';

export const UNSURE: usize = 0;
const NOTABLE: u8 = 2;
// What is noted of an `a`, as in `scanner.ts`. With 0 the scanner stops there.
const HREFS: u32 = 1;
const ANCHORS: u32 = 2;
const MAX_CONTENT_BYTES: usize = 1024;
const REL_IS: u64 = 0x3d6c6572; // rel=
const REL: u64 = 0x6c6572; // rel
const ENDS_AS_METHOD: u64 = 0x646f68; // hod
const ENDS_AS_CONFIRM: u64 = 0x6d7269; // irm
export const ANCHOR_END: u32 = 0x3e612f3c; // </a>
const HREF_IS: u64 = 0x223d66657268; // href="
const COMMENT_OPEN: u32 = 0x2d2d213c; // <!--
const DASHES: u16 = 0x2d2d; // --
const UPPER_TO_LOWER: u64 = 0x20202020;
const AMP: u64 = 0x3b706d6126; // &amp;

let span: usize = 0;
/** A leap to here could not be shown to land between tags, so the way is walked tag by tag. */
let walkUntil: usize = 0;

export function beginPage(spans: usize): void {
  span = spans;
  walkUntil = 0;
}

/** Where the next href will be noted. */
export function nextSpan(): usize {
  return span;
}

export function dropSpansFrom(at: usize): void {
  span = at;
}

/**
 * Returns where it stopped. `kinds` has a byte for the low five bits of the three bytes after a `<`, and that is 0 unless
 * they may begin a comment, an `a` or a notable tag.
 */
export function scan(from: usize, end: usize, kinds: usize, notes: u32): usize {
  let at = from;
  while (true) {
    let open = at < walkUntil ? find(at, LESS) : nextOfNote(at, end, kinds);
    if (open >= end) return end;
    if (at >= walkUntil && !isBetweenTags(open, at)) {
      walkUntil = open;
      open = find(at, LESS);
    }
    at = afterMarkup(open, end, kinds, notes);
    if (at === UNSURE) return open;
  }
}

function kindAt(open: usize, kinds: usize): u8 {
  const bytes = load<u32>(open, 1);
  return load<u8>(kinds + (((bytes & 31) << 10) | ((bytes >> 3) & (31 << 5)) | ((bytes >> 16) & 31)));
}

function nextOfNote(from: usize, end: usize, kinds: usize): usize {
  for (let at = from; at < end; at += 64) {
    const low = u64(u32(matches(at, LESS) | (matches(at + 16, LESS) << 16)));
    const high = u64(u32(matches(at + 32, LESS) | (matches(at + 48, LESS) << 16)));
    for (let opens = low | (high << 32); opens !== 0; opens &= opens - 1) {
      const open = at + usize(ctz(opens));
      if (kindAt(open, kinds) !== 0) return open;
    }
  }
  return end;
}

/**
 * `known` is between tags, and only plain tags begin after it. Each of those ends at a `>` that is not inside a quoted
 * value. So after any such `>`, and up to the next `<`, the tokeniser is between tags.
 */
function isBetweenTags(at: usize, known: usize): bool {
  const open = findLast(at, known, LESS);
  if (open === NOWHERE) return true;
  const close = findLast(at, open, GREATER);
  return close !== NOWHERE && !mayBeQuoted(close, known);
}

/** Inside a quoted value, the last quote of its kind is the one that opened it, and follows `=` or white space. */
function mayBeQuoted(at: usize, known: usize): bool {
  return mayOpenValue(findLast(at, known, QUOTE)) || mayOpenValue(findLast(at, known, APOSTROPHE));
}

function mayOpenValue(quote: usize): bool {
  return quote !== NOWHERE && (load<u8>(quote - 1) === EQUALS || load<u8>(quote - 1) <= 0x20);
}

export function afterMarkup(open: usize, end: usize, kinds: usize, notes: u32): usize {
  const first = load<u8>(open, 1);
  // White space and the slash come before the digits and letters. Another name of this kind gains only a closer look.
  if ((first | 0x20) === 0x61 && load<u8>(open, 2) <= SLASH)
    return notes === HREFS
      ? afterAnchor(open + 2, end)
      : notes === ANCHORS
        ? afterLabelledAnchor(open + 2, end, kinds)
        : UNSURE;
  if (load<u32>(open) === COMMENT_OPEN) return afterComment(open + 4, end);
  const isTag = isLetter(first === SLASH ? load<u8>(open, 2) : first);
  return isTag && kindAt(open, kinds) !== NOTABLE ? afterTag(open, end) : UNSURE;
}

/** `from` is inside a tag, and outside its values. */
function afterTag(from: usize, end: usize): usize {
  const close = find(from, GREATER);
  return close >= end || mayBeQuoted(close, from) ? UNSURE : close + 1;
}

/** The dashes that open a comment can also close it. `--!>` is left to the skimmer. */
function afterComment(from: usize, end: usize): usize {
  for (let at = find(from, GREATER); at < end && load<u8>(at - 1) !== BANG; at = find(at + 1, GREATER)) {
    if (load<u16>(at - 2) === DASHES) return at + 1;
  }
  return UNSURE;
}

/** An `a` is plain if its attributes, up to the href, are all of the form ` name="value"`. */
function afterAnchor(from: usize, end: usize): usize {
  let at = from;
  while (at < end && isSpace(load<u8>(at))) {
    while (isSpace(load<u8>(at))) at++;
    if ((word(at, 6) | UPPER_TO_LOWER) === HREF_IS) return afterHref(from, at + 6, end);
    if (!isLetter(load<u8>(at))) return UNSURE;
    while (isLetter(load<u8>(at)) || load<u8>(at) === 0x2d) at++;
    if (load<u8>(at) !== EQUALS || load<u8>(at, 1) !== QUOTE) return UNSURE;
    at = find(at + 2, QUOTE) + 1;
  }
  return UNSURE;
}

/** The same with its content, if it has no `rel` and ends soon, with nothing in it but text and tags that nobody reads. */
function afterLabelledAnchor(from: usize, end: usize, kinds: usize): usize {
  const content = afterAttributesBesideRel(from, end);
  const contentEnd = content === UNSURE ? UNSURE : endOfContent(content, end, kinds);
  if (contentEnd === UNSURE || afterAnchor(from, end) === UNSURE) return UNSURE;
  store<u32>(span - SPAN_BYTES, u32(content), 12);
  store<u32>(span - SPAN_BYTES, u32(contentEnd), 16);
  return content;
}

/** Where a tag ends whose attributes are all of the form ` name="value"`. */
function afterAttributesBesideRel(from: usize, end: usize): usize {
  let at = from;
  while (at < end && isSpace(load<u8>(at))) {
    while (isSpace(load<u8>(at))) at++;
    if ((word(at, 4) | 0x202020) === REL_IS || !isLetter(load<u8>(at))) return UNSURE;
    while (isLetter(load<u8>(at)) || load<u8>(at) === 0x2d) at++;
    if (load<u8>(at) !== EQUALS || load<u8>(at, 1) !== QUOTE) return UNSURE;
    at = find(at + 2, QUOTE) + 1;
  }
  return at < end && load<u8>(at) === GREATER ? at + 1 : UNSURE;
}

function endOfContent(from: usize, end: usize, kinds: usize): usize {
  const limit = min(end, from + MAX_CONTENT_BYTES);
  for (let at = from; at < limit; ) {
    const byte = load<u8>(at);
    if (byte === 0) return UNSURE;
    if (byte !== LESS) {
      at++;
      continue;
    }
    if (load<u32>(at) === ANCHOR_END) return at;
    const name = at + (load<u8>(at, 1) === SLASH ? 2 : 1);
    const first = load<u8>(name) | 0x20;
    // Another `a` ends this one, and an image may stand in for its text.
    const isSpecial = first === 0x61 || (first === 0x69 && (load<u8>(name, 1) | 0x20) === 0x6d);
    if (!isLetter(load<u8>(name)) || isSpecial || kindAt(at, kinds) !== 0) return UNSURE;
    at = afterTag(at, end);
    if (at === UNSURE) return UNSURE;
  }
  return UNSURE;
}

/** Notes an href, less its fragment, if it is printable ASCII with no reference but `&amp;`. */
function afterHref(tag: usize, start: usize, end: usize): usize {
  let at = nextUnusual(start);
  for (let byte = load<u8>(at); byte !== QUOTE && byte !== HASH; byte = load<u8>(at)) {
    if (i8(byte) <= 0x20 || (byte === AMPERSAND && word(at, 5) !== AMP)) return UNSURE;
    at = nextUnusual(at + 1);
  }
  const quote = find(at, QUOTE);
  const after = quote < end ? afterTag(quote + 1, end) : UNSURE;
  if (after === UNSURE || mayAct(tag, start - 6, start, at) || mayAct(quote, after, start, at)) return UNSURE;
  store<u32>(span, u32(start));
  store<u32>(span, u32(at), 4);
  span += SPAN_BYTES;
  return after;
}

/**
 * Whether an attribute in this part of an `a` may mark an action: a name that ends as `data-method` or `data-confirm` does, or
 * `rel` where the href has a query. A name with white space before its `=` is not looked at, and so may be any.
 */
function mayAct(from: usize, until: usize, href: usize, hrefEnd: usize): bool {
  for (let at = findLast(until, from, EQUALS); at !== NOWHERE; at = findLast(at, from, EQUALS)) {
    const name = word(at - 3, 3) | 0x202020;
    if (name === ENDS_AS_METHOD || name === ENDS_AS_CONFIRM || load<u8>(at - 1) <= 0x20) return true;
    if (name === REL && findLast(hrefEnd, href, QUESTION) !== NOWHERE) return true;
  }
  return false;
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
