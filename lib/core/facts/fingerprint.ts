// What is kept of a page's own text, to compare it with others. It has two parts in base64, with a dot between them.
//
// The first is a MinHash with one hash function: each run of three words falls into a bin, which keeps the least hash. Two pages
// agree in a bin about as often as a run of either is in both. The second lists the text's blocks. States of format 7 lack it.

export const BINS = 128;
const BIN_SHIFT = 25;
const EMPTY = 2 ** 31 - 1;
/** A shorter text says too little about its page for a MinHash. */
const FEWEST_WORDS = 12;
/** From here on are the scripts that put no space between words. Each character counts as one. */
const FIRST_UNSPACED = 0x2e80;
const BLOCK_EDGE = 0x0b;
/** The last takes all the rest. */
const MOST_BLOCKS = 1024;
const BLOCK_BYTES = 8;

/** A paragraph, a heading, a cell or the like. */
export interface Block {
  /** The sum of its `termSum`s. Order, letter case and punctuation do not change it, and one term's share can be taken out. */
  bag: number;
  /** Changes with any edit. */
  check: number;
  words: number;
}

function mixed(first: number, second: number, third: number): number {
  const sum = (Math.imul(first, 0x9e3779b1) + Math.imul(second, 0x85ebca6b) + third) | 0;
  const hash = Math.imul(sum ^ (sum >>> 16), 0x7feb352d);
  return Math.imul(hash ^ (hash >>> 15), 0x846ca68b);
}

/** For each ASCII letter and digit its small form, and 0 for any other byte. */
const TERM_BYTES = Uint8Array.from({ length: 128 }, (_, code) =>
  /[a-z\d]/i.test(String.fromCharCode(code)) ? code | 0x20 : 0,
);

/** Two bytes a bin, which are 0 for an empty one, and then a hash of all the words. */
function binBytes(least: Int32Array, whole: number): Buffer {
  const bytes = Buffer.allocUnsafe(2 * BINS + 4);
  bytes.writeInt32LE(whole, 2 * BINS);
  for (let bin = 0; bin < BINS; bin++)
    bytes.writeUInt16LE(least[bin] === EMPTY ? 0 : least[bin]! & 0xffff || 1, 2 * bin);
  return bytes;
}

const blockBytes = Buffer.alloc(MOST_BLOCKS * BLOCK_BYTES);

/** A vertical tab parts the blocks of the text. */
export function fingerprintOf(written: string): string {
  const text = `${written}\v`;
  const least = new Int32Array(BINS).fill(EMPTY);
  let [words, whole, blockEnd, wordsBefore, check, bag, term] = [0, 0, 0, 0, 0, 0, 0];
  // The hashes of the word that is being read, and of the two before.
  let [word, last, lastButOne] = [0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const isSpace = code <= 0x20 || code === 0xa0;
    const letter = code < 0x80 ? TERM_BYTES[code]! : code < 0xc0 || (code >= 0x2000 && code < 0x2070) ? 0 : code;
    if (letter !== 0) term = Math.imul(term ^ letter, 0x01000193);
    if (term !== 0 && (letter === 0 || code >= FIRST_UNSPACED)) {
      bag = (bag + Math.imul(term ^ (term >>> 15), 0x846ca68b)) | 0;
      term = 0;
    }
    if (!isSpace) word = Math.imul(word ^ code, 0x01000193);
    if (word !== 0 && (isSpace || code >= FIRST_UNSPACED)) {
      const hash = mixed(lastButOne, last, word);
      const bin = hash >>> BIN_SHIFT;
      least[bin] = Math.min(least[bin]!, (hash ^ (hash >>> 16)) & ((1 << BIN_SHIFT) - 1));
      whole = mixed(whole, hash, word);
      check = Math.imul(check ^ word, 0x9e3779b1) + 1;
      lastButOne = last;
      last = word;
      word = 0;
      words++;
    }
    if (code !== BLOCK_EDGE || words === wordsBefore) continue;
    if (blockEnd + BLOCK_BYTES === blockBytes.length && at < text.length - 1) continue;
    blockEnd = blockBytes.writeInt32LE(bag, blockEnd);
    blockEnd = blockBytes.writeUInt16LE(check >>> 16, blockEnd);
    blockEnd = blockBytes.writeUInt16LE(Math.min(words - wordsBefore, 0xffff), blockEnd);
    wordsBefore = words;
    bag = check = 0;
  }
  return `${words < FEWEST_WORDS ? '' : binBytes(least, whole).toString('base64')}.${blockBytes.toString('base64', 0, blockEnd)}`;
}

const partOf = (fingerprint: string, part: number): Buffer => Buffer.from(fingerprint.split('.')[part] ?? '', 'base64');

/** Empty for a text that is too short. */
export function binsOf(fingerprint: string): Uint16Array {
  const bytes = partOf(fingerprint, 0);
  return new Uint16Array(bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + Math.min(bytes.length, 2 * BINS)));
}

export const hasBlocks = (fingerprint: string): boolean => fingerprint.includes('.');

/** Null where the page was read without them. */
export function blocksOf(fingerprint: string): Block[] | null {
  if (!hasBlocks(fingerprint)) return null;
  const bytes = partOf(fingerprint, 1);
  return Array.from({ length: bytes.length / BLOCK_BYTES }, (_, block) => {
    const at = block * BLOCK_BYTES;
    return { bag: bytes.readInt32LE(at), check: bytes.readUInt16LE(at + 4), words: bytes.readUInt16LE(at + 6) };
  });
}

/** How many words stand in the blocks whose `bag` is none of these. */
export function wordsOutside(fingerprint: string, bags: ReadonlySet<number>): number {
  const bytes = partOf(fingerprint, 1);
  let words = 0;
  for (let at = 0; at < bytes.length; at += BLOCK_BYTES)
    if (!bags.has(bytes.readInt32LE(at))) words += bytes.readUInt16LE(at + 6);
  return words;
}

/** What these words add to the `bag` of a block. */
export function termSum(text: string): number {
  return blocksOf(fingerprintOf(text.replaceAll('\v', ' ')))![0]?.bag ?? 0;
}

/** A state of format 7 or older has the bins alone, which can be equal after a small edit. */
export function isSameText(a: string, b: string): boolean {
  const [bytesA, bytesB] = [partOf(a, 0), partOf(b, 0)];
  const length = Math.min(bytesA.length, bytesB.length);
  return length > 0 && bytesA.subarray(0, length).equals(bytesB.subarray(0, length));
}
