const PROBES = 4;

/** Says "certainly not added" or "perhaps". It never grows: past its capacity it only says "perhaps" more often. */
export class BloomFilter {
  readonly #words: Uint32Array;

  /** `bits` is a power of two, 32 or more. */
  constructor(bits: number) {
    this.#words = new Uint32Array(bits / 32);
  }

  add(text: string): void {
    this.#probe(text, true);
  }

  mayHave(text: string): boolean {
    return this.#probe(text, false);
  }

  #probe(text: string, sets: boolean): boolean {
    let place = 0x811c9dc5;
    let stride = 0x9e3779b9;
    for (let at = 0; at < text.length; at++) {
      place = Math.imul(place ^ text.charCodeAt(at), 0x01000193);
      stride = Math.imul(stride + place, 0x85ebca6b) ^ (stride >>> 15);
    }
    let hasAll = true;
    for (let probe = 0; probe < PROBES; probe++, place = (place + (stride | 1)) | 0) {
      const word = (place >>> 5) & (this.#words.length - 1);
      hasAll &&= (this.#words[word]! & (1 << place)) !== 0;
      if (sets) this.#words[word]! |= 1 << place;
    }
    return hasAll;
  }
}
