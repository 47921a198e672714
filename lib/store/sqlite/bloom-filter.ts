/** On the way to ten million URLs, the layers together then err on about one new URL in 70. */
const BITS_A_TEXT = 16;
const FIRST_CAPACITY = 2 ** 16;
const GROWTH = 4;
/** With 43 MB the layers hold 22 million texts. Past that the last one only says "perhaps" more often. */
const MAX_CAPACITY = 2 ** 24;

/**
 * Says "certainly not added" or "perhaps". It grows by layers, so a small crawl pays for little memory. A text's bits lie
 * in two neighbouring words of one layer, so asking a layer misses the processor's cache once.
 */
export class BloomFilter {
  readonly #layers: Uint32Array[] = [];
  #capacity = FIRST_CAPACITY / GROWTH;
  #room = 0;
  /** Of the text that was hashed last: its pair of words, and its bits in each. */
  #place = 0;
  #low = 0;
  #high = 0;

  add(text: string): void {
    if (--this.#room < 0 && this.#capacity < MAX_CAPACITY) {
      this.#capacity *= GROWTH;
      this.#room = this.#capacity - 1;
      this.#layers.push(new Uint32Array((this.#capacity * BITS_A_TEXT) / 32));
    }
    this.#hash(text);
    const words = this.#layers.at(-1)!;
    const at = this.#place & (words.length - 2);
    words[at]! |= this.#low;
    words[at + 1]! |= this.#high;
  }

  mayHave(text: string): boolean {
    this.#hash(text);
    return this.#layers.some((words) => {
      const at = this.#place & (words.length - 2);
      return (words[at]! & this.#low) === this.#low && (words[at + 1]! & this.#high) === this.#high;
    });
  }

  #hash(text: string): void {
    let place = 0x811c9dc5;
    let bits = 0x9e3779b9;
    for (let at = 0; at < text.length; at++) {
      place = Math.imul(place ^ text.charCodeAt(at), 0x01000193);
      bits = Math.imul(bits + place, 0x85ebca6b) ^ (bits >>> 15);
    }
    bits = Math.imul(bits ^ (bits >>> 16), 0xc2b2ae35);
    bits ^= bits >>> 15;
    this.#place = place ^ (place >>> 15);
    // A shift takes only the last five bits of its count.
    this.#low = (1 << bits) | (1 << (bits >>> 5)) | (1 << (bits >>> 10));
    this.#high = (1 << (bits >>> 15)) | (1 << (bits >>> 20)) | (1 << (bits >>> 25));
  }
}
