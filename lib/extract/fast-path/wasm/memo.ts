// A key is an href and a context: the number of that part of the base which its URL depends on. So equal keys resolve
// alike on any page. Each key has one slot and takes it over from any other, so the table never fills or slows down.

import { COLON, QUESTION, SLASH, SPAN_BYTES, word } from './bytes';

const UP: u64 = 0x2f2e2e; // ../
const HTTP: u64 = 0x2f2f3a70747468; // http://
const HTTPS: u64 = (u64(0x2f2f3a73) << 32) | 0x70747468; // https://
const MULTIPLIER: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;

/** The places in `contexts`. From `FOLDER` on come the base's folder and those above it. */
const WHOLE_BASE = 0;
const ORIGIN = 1;
const FOLDER = 2;
const NO_CONTEXT = 0;

// `scanner.ts` makes room by the same three numbers.
const SLOT_BITS: u32 = 15;
const SLOT_BYTES: u32 = 128;
const CONTEXT_COUNT: i32 = 18;

export function lookUpAll(spans: usize, end: usize, contexts: usize, table: usize): void {
  for (let span = spans; span < end; span += SPAN_BYTES) store<i32>(span, lookUp(span, contexts, table), 8);
}

/** Twice the slot of the href, plus 1 if the slot held another key. An href that is too long for a slot gives -1. */
function lookUp(span: usize, contexts: usize, table: usize): i32 {
  const start: usize = load<u32>(span);
  const end: usize = load<u32>(span, 4);
  let levels = 0;
  while (word(start + levels * 3, 3) === UP) levels++;
  let place = levels > 0 ? FOLDER + levels : placeOf(start, end);
  // Where the folder is not known, the whole href is the key.
  if (place >= CONTEXT_COUNT || (place >= 0 && load<u32>(contexts + 4 * place) === NO_CONTEXT)) place = WHOLE_BASE;
  const context = place < 0 ? NO_CONTEXT : load<u32>(contexts + 4 * place);
  // One `../` stays in the key, since what follows it is a path whatever it looks like.
  const key = place > FOLDER ? start + (levels - 1) * 3 : start;
  if (end - key > SLOT_BYTES - 8) return -1;

  const head = (u64(context) << 32) | u64(end - key);
  let hash = head * MULTIPLIER;
  for (let at = key; at < end; at += 8) hash = (rotl<u64>(hash, 29) ^ word(at, end - at)) * MULTIPLIER;
  const slot = usize(hash >> u64(64 - SLOT_BITS));
  let cell = table + slot * SLOT_BYTES;
  let difference = swap(cell, head);
  for (let at = key; at < end; at += 8) difference |= swap((cell += 8), word(at, end - at));
  return i32(slot) * 2 + i32(difference !== 0);
}

/** Negative for an absolute URL. `http:` without its slashes, and a lone query, keep the base's path. */
function placeOf(start: usize, end: usize): i32 {
  if (word(start, 7) === HTTP || word(start, 8) === HTTPS) return -1;
  if (load<u8>(start) === SLASH) return ORIGIN;
  const mayHaveScheme = load<u8>(start, 4) === COLON || load<u8>(start, 5) === COLON;
  return start === end || load<u8>(start) === QUESTION || mayHaveScheme ? WHOLE_BASE : FOLDER;
}

/** Returns the bits that changed. */
function swap(cell: usize, value: u64): u64 {
  const old = load<u64>(cell);
  store<u64>(cell, value);
  return old ^ value;
}
