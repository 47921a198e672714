import { freeMemory } from '../../core/collections/memory.js';

/** A growing list of whole numbers below 2³², outside the JavaScript heap. What was never set is 0. */
export class IdList {
  #ids = new Uint32Array(1024);
  length = 0;

  at(place: number): number {
    return place < this.length ? this.#ids[place]! : 0;
  }

  set(place: number, id: number): void {
    if (place >= this.#ids.length) {
      const smaller = this.#ids;
      this.#ids = new Uint32Array(Math.max(2 * smaller.length, place + 1));
      this.#ids.set(smaller);
      freeMemory([smaller]);
    }
    this.#ids[place] = id;
    if (place >= this.length) this.length = place + 1;
  }

  push(id: number): void {
    this.set(this.length, id);
  }

  /** It holds until the list grows. */
  view(): Uint32Array {
    return this.#ids.subarray(0, this.length);
  }
}
