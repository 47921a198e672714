// A MinHash of the page's own text, with one hash function: each run of three words falls into a bin, which keeps the least
// hash. Two pages agree in a bin about as often as a run of either is in both.
import { ANY_TAG, type Fact } from './fact.js';

export const BINS = 128;
const BIN_SHIFT = 25;
const EMPTY = 2 ** 31 - 1;
/** A shorter text says too little about its page. */
const FEWEST_WORDS = 12;
/** From here on are the scripts that put no space between words. Each character counts as one. */
const FIRST_UNSPACED = 0x2e80;
const TEMPLATE = ['nav', 'header', 'footer', 'aside'];

function mixed(first: number, second: number, third: number): number {
  const sum = (Math.imul(first, 0x9e3779b1) + Math.imul(second, 0x85ebca6b) + third) | 0;
  const hash = Math.imul(sum ^ (sum >>> 16), 0x7feb352d);
  return Math.imul(hash ^ (hash >>> 15), 0x846ca68b);
}

/** Two bytes a bin, which are 0 for an empty one, and then a hash of all the words. The text has to end in a space. */
function fingerprintOf(text: string): string {
  const least = new Int32Array(BINS).fill(EMPTY);
  let words = 0;
  let whole = 0;
  // The hashes of the word that is being read, and of the two before.
  let word = 0;
  let last = 0;
  let lastButOne = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const isSpace = code <= 0x20 || code === 0xa0;
    if (!isSpace) word = Math.imul(word ^ code, 0x01000193);
    if (word === 0 || !(isSpace || code >= FIRST_UNSPACED)) continue;
    const hash = mixed(lastButOne, last, word);
    const bin = hash >>> BIN_SHIFT;
    least[bin] = Math.min(least[bin]!, (hash ^ (hash >>> 16)) & ((1 << BIN_SHIFT) - 1));
    whole = mixed(whole, hash, word);
    lastButOne = last;
    last = word;
    word = 0;
    words++;
  }
  if (words < FEWEST_WORDS) return '';
  const bytes = Buffer.alloc(2 * BINS + 4);
  bytes.writeInt32LE(whole, 2 * BINS);
  least.forEach((hash, bin) => bytes.writeUInt16LE(hash === EMPTY ? 0 : hash & 0xffff || 1, 2 * bin));
  return bytes.toString('base64');
}

export function binsOf(fingerprint: string): Uint16Array {
  return new Uint16Array(Uint8Array.from(Buffer.from(fingerprint, 'base64').subarray(0, 2 * BINS)).buffer);
}

/** A state of format 7 or older has the bins alone, which can be equal after a small edit. */
export function isSameText(a: string, b: string): boolean {
  const [bytesA, bytesB] = [Buffer.from(a, 'base64'), Buffer.from(b, 'base64')];
  const length = Math.min(bytesA.length, bytesB.length);
  return length > 0 && bytesA.subarray(0, length).equals(bytesB.subarray(0, length));
}

/** Of the text in `main`, or else of all that is not in a menu, header or footer. */
export const fingerprint: Fact<string> = {
  tags: {
    ...Object.fromEntries([...TEMPLATE, 'main'].flatMap((name) => [name, `/${name}`]).map((name) => [name, true])),
    [ANY_TAG]: { role: ['main'] },
  },
  readsText: true,
  collector() {
    let own = '';
    let place: 'before' | 'main' | 'after' = 'before';
    let openTemplates = 0;
    // In `main`, a header holds the page's own heading.
    const isTemplate = (name: string): boolean => TEMPLATE.includes(name) && (name !== 'header' || place === 'before');
    return {
      startTag(tag) {
        if (isTemplate(tag.name)) openTemplates++;
        else if (place === 'before' && (tag.name === 'main' || tag.attribute('role') === 'main'))
          [own, place, openTemplates] = ['', 'main', 0];
      },
      endTag(name) {
        if (name === 'main' && place === 'main') place = 'after';
        else if (isTemplate(name) && openTemplates > 0) openTemplates--;
      },
      text(text, isInNoscript) {
        if (openTemplates === 0 && place !== 'after' && !isInNoscript) own += text;
      },
      value: () => fingerprintOf(`${own} `),
    };
  },
};
