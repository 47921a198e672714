// Reads the attributes of start tags, for facts that want some on any tag. It notes each id, and each plain link with its
// text, as a sighting. A tag that a fact's filter may match is left to the skimmer.

import { AMPERSAND, APOSTROPHE, EQUALS, find, GREATER, isSpace, QUOTE, SLASH, word } from './bytes';

/** A sighting is where its `a` starts, or 0 for an id; the start and end of the value; and those of a link's copied text. */
const SIGHTING_BYTES: usize = 20;
const ID: u64 = 0x6469; // id
const HREF: u64 = 0x66657268; // href

let filters: usize = 0;
let limit: usize = 0;
let sighting: usize = 0;
/** The sighting of the link whose text is being copied, or 0. */
let openLink: usize = 0;

/**
 * `table` lists filters, and ends with a 0. Each is the length of an attribute's name, the name, a 1 if it holds for an `a`
 * alone, the length of a word, and the word. Sightings go from `from` up to `end`.
 */
export function beginSightings(table: usize, from: usize, end: usize): void {
  filters = table;
  sighting = from;
  limit = end - 2 * SIGHTING_BYTES;
  openLink = 0;
}

export function nextSighting(): usize {
  return sighting;
}

export function dropSightingsFrom(at: usize): void {
  sighting = at;
}

export function isInLink(): bool {
  return openLink !== 0;
}

export function noteLinkText(at: usize, isEnd: bool): void {
  store<u32>(openLink + (isEnd ? 16 : 12), u32(at));
  if (isEnd) openLink = 0;
}

function note(tag: usize, start: usize, end: usize): void {
  store<u32>(sighting, u32(tag));
  store<u32>(sighting, u32(start), 4);
  store<u32>(sighting, u32(end), 8);
  sighting += SIGHTING_BYTES;
}

/** Letter case does not count, and some other bytes pass for each other too. */
function isAlike(at: usize, other: usize, length: usize): bool {
  for (let place: usize = 0; place < length; place++)
    if (((load<u8>(at + place) ^ load<u8>(other + place)) & ~0x20) !== 0) return false;
  return true;
}

/** A reference may spell any word. */
function mayHold(start: usize, end: usize, wanted: usize, length: usize): bool {
  for (let at = start; at < end; at++) if (load<u8>(at) === AMPERSAND || isAlike(at, wanted, length)) return true;
  return length === 0;
}

function mayMatch(name: usize, length: usize, start: usize, end: usize, isAnchor: bool): bool {
  for (let at = filters, size: usize; (size = load<u8>(at)) !== 0; at += size + 3 + load<u8>(at + size, 2)) {
    if (size !== length || (!isAnchor && load<u8>(at + size, 1) === 1) || !isAlike(name, at + 1, size)) continue;
    if (mayHold(start, end, at + size + 3, load<u8>(at + size, 2))) return true;
  }
  return false;
}

function endsName(byte: u8): bool {
  return byte === GREATER || byte === SLASH || isSpace(byte);
}

/** False for a start tag that needs a closer look, whose sightings then have to be dropped. Any `a` is a link, or needs one. */
export function sightTag(open: usize, end: usize): bool {
  let at = open + 2;
  while (!endsName(load<u8>(at))) at++;
  const isAnchor = at === open + 2 && (load<u8>(open, 1) | 0x20) === 0x61;
  if (sighting > limit || (isAnchor && isInLink())) return false;
  let hasId = false;
  while (at < end) {
    while (isSpace(load<u8>(at)) || load<u8>(at) === SLASH) at++;
    if (load<u8>(at) === GREATER) return !isAnchor || isInLink();
    const name = at++;
    while (!endsName(load<u8>(at)) && load<u8>(at) !== EQUALS) at++;
    const length = at - name;
    while (isSpace(load<u8>(at))) at++;
    let start = at;
    let valueEnd = at;
    if (load<u8>(at) === EQUALS) {
      const first = load<u8>(++at);
      if (isSpace(first)) return false;
      const isQuoted = first === QUOTE || first === APOSTROPHE;
      start = at + usize(isQuoted);
      if (isQuoted) at = find(start, first);
      else while (load<u8>(at) !== GREATER && !isSpace(load<u8>(at))) at++;
      valueEnd = at;
      at += usize(isQuoted);
    }
    if (at >= end || mayMatch(name, length, start, valueEnd, isAnchor)) return false;
    // Of two attributes with one name, the first counts.
    if (length === 2 && (word(name, 2) | 0x2020) === ID && !hasId) {
      hasId = true;
      note(0, start, valueEnd);
    } else if (isAnchor && length === 4 && (word(name, 4) | 0x20202020) === HREF && !isInLink()) {
      openLink = sighting;
      note(open, start, valueEnd);
    }
  }
  return false;
}
