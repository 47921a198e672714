// Scans as `scan.ts` does, but tag by tag, and copies the text on its way.

import { dropSightingsFrom, isInLink, nextSighting, noteLinkText, sightTag } from './attributes';
import { AMPERSAND, GREATER, isLetter, isSpace, LESS, SLASH } from './bytes';
import { afterMarkup, ANCHOR_END, dropSpansFrom, nextSpan, UNSURE } from './scan';

const MULTIPLIER: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;
// `scanner.ts` makes room by the same number.
const BLOCK_BITS: u64 = 9;
const SPACE: u8 = 0x20;
const BLOCK_EDGE: u8 = 0x0b;

let copied: usize = 0;

/** Where the text that `scanText` copied ends. */
export function textEnd(): usize {
  return copied;
}

/** The same for a tag's name in any letter case, and never 0. */
function hashOfName(from: usize): u64 {
  let hash: u64 = 0;
  for (let at = from, byte: u8; (byte = load<u8>(at)) !== GREATER && byte !== SLASH && !isSpace(byte); at++)
    hash = (rotl<u64>(hash, 23) + u64(u32(byte - 0x41) < 26 ? byte | 0x20 : byte) + 1) * MULTIPLIER;
  return hash | 1;
}

/** The slot of the table `blocks` that holds the hash, or the free one where it belongs. */
function slotOf(hash: u64, blocks: usize): usize {
  let slot = usize(hash >> (64 - BLOCK_BITS));
  while (load<u64>(blocks + 8 * slot) !== 0 && load<u64>(blocks + 8 * slot) !== hash)
    slot = (slot + 1) & ((1 << usize(BLOCK_BITS)) - 1);
  return blocks + 8 * slot;
}

/** Notes the name at that place as one of a block, which parts the words around its tags. */
export function addBlock(name: usize, blocks: usize): void {
  store<u64>(slotOf(hashOfName(name), blocks), hashOfName(name));
}

/**
 * Copies the text to `to`, with one byte for each run of white space and tags of blocks. A NUL stands where a tag ends a
 * reference or a character. So it stops before a text that has a NUL of its own.
 *
 * With `sights`, it also reads attributes. A link is then reported whole or not at all, so a stop within one is before it.
 */
export function scanText(
  from: usize,
  end: usize,
  kinds: usize,
  notes: u32,
  blocks: usize,
  to: usize,
  sights: bool,
): usize {
  let at = from;
  let out = to;
  let isAfterSpace = false;
  // Where it would stop, and how far the spans and the sightings reach there.
  let stop = at;
  let spans = nextSpan();
  let sightings = nextSighting();
  while (true) {
    const wasInLink = isInLink();
    if (!wasInLink) {
      stop = at;
      copied = out;
      spans = nextSpan();
      sightings = nextSighting();
    }
    let mayBeOpen = false;
    let byte: u8;
    for (; (byte = load<u8>(at)) !== LESS; at++) {
      if (byte <= SPACE) {
        if (byte === 0) break;
        if (isSpace(byte)) {
          store<u8>(out, SPACE);
          out += usize(!isAfterSpace);
          isAfterSpace = true;
          mayBeOpen = false;
          continue;
        }
      }
      store<u8>(out++, byte);
      isAfterSpace = false;
      mayBeOpen = mayBeOpen || byte === AMPERSAND || byte >= 0x80;
    }
    if (byte === 0) break;
    if (!wasInLink) {
      stop = at;
      copied = out;
    }
    const endsLink = wasInLink && load<u32>(at) === ANCHOR_END;
    if (at >= end || (sights && isLetter(load<u8>(at, 1)) && !sightTag(at, end))) break;
    const after = endsLink ? at + 4 : afterMarkup(at, end, kinds, notes);
    if (after === UNSURE) break;
    if (endsLink) noteLinkText(out, true);
    if (mayBeOpen) store<u8>(out++, 0);
    if (!wasInLink && isInLink()) noteLinkText(out, false);
    if (load<u64>(slotOf(hashOfName(at + (load<u8>(at, 1) === SLASH ? 2 : 1)), blocks)) !== 0) {
      if (isAfterSpace) out--;
      store<u8>(out++, BLOCK_EDGE);
      isAfterSpace = true;
    }
    at = after;
  }
  dropSpansFrom(spans);
  dropSightingsFrom(sightings);
  return stop;
}
