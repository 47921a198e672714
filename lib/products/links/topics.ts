// What a page is about: its words that other pages lack. Two pages are related by how many of those they share.
import type { Words } from './words.js';

const SLOT_BITS = 20;
const TOPIC_WORDS = 48;

/** The slots of a page's most telling words in rising order, and their weights, whose squares add up to 1. */
export interface Topic {
  slots: Int32Array;
  weights: Float32Array;
}

/** One character of a script without spaces says little, so it counts together with the next. */
export function slotOf(words: Words, word: number): number {
  const isPair = words.isUnspaced(word) && word + 1 < words.count && words.ends[word] === words.starts[word + 1];
  return Math.imul(words.hashes[word]! + (isPair ? 31 * words.hashes[word + 1]! : 0), 0x9e3779b1) >>> (32 - SLOT_BITS);
}

/** On how many pages of a sample each word stands. */
export class Vocabulary {
  pages = 0;
  readonly #pagesWith = new Uint16Array(2 ** SLOT_BITS);
  readonly #counts = new Uint32Array(2 ** SLOT_BITS);

  add(words: Words): void {
    this.pages++;
    for (const slot of this.#count(words))
      [this.#pagesWith[slot], this.#counts[slot]] = [this.#pagesWith[slot]! + 1, 0];
  }

  /** The share of the pages that have the word. */
  spreadOf(slot: number): number {
    return this.#pagesWith[slot]! / this.pages;
  }

  topicOf(words: Words): Topic {
    const slots = this.#count(words);
    const weights = new Float32Array(slots.length);
    for (let at = 0; at < slots.length; at++) {
      const pages = this.#pagesWith[slots[at]!]!;
      // A word that no other page has relates this one to none.
      weights[at] =
        (1 + Math.log(this.#counts[slots[at]!]!)) * Math.log((this.pages + 1) / (pages + 0.5)) * (pages < 2 ? 0.3 : 1);
    }
    const least = weights.toSorted().at(-TOPIC_WORDS) ?? 0;
    const best = [...slots.keys()]
      .filter((at) => weights[at]! >= least)
      .sort((a, b) => weights[b]! - weights[a]!)
      .slice(0, TOPIC_WORDS)
      .sort((a, b) => slots[a]! - slots[b]!);
    const length = Math.hypot(...best.map((at) => weights[at]!)) || 1;
    for (const slot of slots) this.#counts[slot] = 0;
    return {
      slots: Int32Array.from(best, (at) => slots[at]!),
      weights: Float32Array.from(best, (at) => weights[at]! / length),
    };
  }

  /** Returns each slot once. The caller clears their counts. */
  #count(words: Words): number[] {
    const slots: number[] = [];
    for (let word = 0; word < words.count; word++) {
      const slot = slotOf(words, word);
      if (this.#counts[slot]!++ === 0) slots.push(slot);
    }
    return slots;
  }
}

/** From 0 to 1. */
export function relatedness(a: Topic, b: Topic): number {
  let sum = 0;
  for (let first = 0, second = 0; first < a.slots.length && second < b.slots.length; ) {
    const order = a.slots[first]! - b.slots[second]!;
    if (order === 0) sum += a.weights[first]! * b.weights[second]!;
    if (order <= 0) first++;
    if (order >= 0) second++;
  }
  return sum;
}
