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

class Sketch {
  readonly #least = new Int32Array(BINS).fill(EMPTY);
  #words = 0;
  /** The hashes of the word that is being read, and of the two before. */
  #word = 0;
  #last = 0;
  #lastButOne = 0;

  add(text: string): void {
    let word = this.#word;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      const isSpace = code <= 0x20 || code === 0xa0;
      if (!isSpace) word = Math.imul(word ^ code, 0x01000193);
      if (word === 0 || !(isSpace || code >= FIRST_UNSPACED)) continue;
      this.#addWord(word);
      word = 0;
    }
    this.#word = word;
  }

  #addWord(word: number): void {
    let hash = (Math.imul(this.#lastButOne, 0x9e3779b1) + Math.imul(this.#last, 0x85ebca6b) + word) | 0;
    hash = Math.imul(hash ^ (hash >>> 16), 0x7feb352d);
    hash = Math.imul(hash ^ (hash >>> 15), 0x846ca68b);
    const bin = hash >>> BIN_SHIFT;
    this.#least[bin] = Math.min(this.#least[bin]!, (hash ^ (hash >>> 16)) & (2 ** BIN_SHIFT - 1));
    this.#lastButOne = this.#last;
    this.#last = word;
    this.#words++;
  }

  /** Two bytes a bin, which are 0 for an empty one. */
  toString(): string {
    this.add(' ');
    if (this.#words < FEWEST_WORDS) return '';
    const bytes = Buffer.alloc(2 * BINS);
    this.#least.forEach((hash, bin) => bytes.writeUInt16LE(hash === EMPTY ? 0 : hash & 0xffff || 1, 2 * bin));
    return bytes.toString('base64');
  }
}

export function binsOf(fingerprint: string): Uint16Array {
  return new Uint16Array(Uint8Array.from(Buffer.from(fingerprint, 'base64')).buffer);
}

/** Of the text in `main`, or else of all that is not in a menu, header or footer. */
export const fingerprint: Fact<string> = {
  tags: {
    ...Object.fromEntries([...TEMPLATE, 'main'].flatMap((name) => [name, `/${name}`]).map((name) => [name, true])),
    [ANY_TAG]: { role: ['main'] },
  },
  readsText: true,
  empty: '',
  collector() {
    let sketch = new Sketch();
    let place: 'before' | 'main' | 'after' = 'before';
    let openTemplates = 0;
    // In `main`, a header holds the page's own heading.
    const isTemplate = (name: string): boolean => TEMPLATE.includes(name) && (name !== 'header' || place === 'before');
    return {
      startTag(tag) {
        if (isTemplate(tag.name)) openTemplates++;
        else if (place === 'before' && (tag.name === 'main' || tag.attribute('role') === 'main'))
          [sketch, place, openTemplates] = [new Sketch(), 'main', 0];
      },
      endTag(name) {
        if (name === 'main' && place === 'main') place = 'after';
        else if (isTemplate(name) && openTemplates > 0) openTemplates--;
      },
      text(text, isInNoscript) {
        if (openTemplates === 0 && place !== 'after' && !isInNoscript) sketch.add(text);
      },
      value: () => sketch.toString(),
    };
  },
};
