export interface HeapItem {
  /** Where it stands in its heap, or -1. */
  place: number;
}

/** A binary heap whose items know their place, so that one can move forward when its key has changed. */
export class Heap<T extends HeapItem> {
  readonly #items: T[] = [];
  readonly #isBefore: (a: T, b: T) => boolean;

  constructor(isBefore: (a: T, b: T) => boolean) {
    this.#isBefore = isBefore;
  }

  get size(): number {
    return this.#items.length;
  }

  peek(): T | undefined {
    return this.#items[0];
  }

  /** Adds an item, or moves it forward. */
  put(item: T): void {
    const items = this.#items;
    let at = item.place < 0 ? items.length : item.place;
    for (; at > 0 && this.#isBefore(item, items[(at - 1) >> 1]!); at = (at - 1) >> 1)
      this.#set(at, items[(at - 1) >> 1]!);
    this.#set(at, item);
  }

  remove(item: T): void {
    if (item.place < 0) return;
    for (let at = item.place; at > 0; at = (at - 1) >> 1) this.#set(at, this.#items[(at - 1) >> 1]!);
    this.#set(0, item);
    this.pop();
  }

  pop(): T | undefined {
    const items = this.#items;
    const first = items[0];
    const last = items.pop();
    if (!first || !last) return undefined;
    first.place = -1;
    if (last === first) return first;
    let at = 0;
    for (let child = 1; child < items.length; at = child, child = 2 * at + 1) {
      if (child + 1 < items.length && this.#isBefore(items[child + 1]!, items[child]!)) child++;
      if (!this.#isBefore(items[child]!, last)) break;
      this.#set(at, items[child]!);
    }
    this.#set(at, last);
    return first;
  }

  #set(place: number, item: T): void {
    this.#items[place] = item;
    item.place = place;
  }
}

/** An item that goes by its priority, the highest first, and then by its turn. */
export interface Prioritized extends HeapItem {
  priority: number;
  turn: number;
}

export function priorityHeap<T extends Prioritized>(): Heap<T> {
  return new Heap<T>(isMoreUrgent);
}

function isMoreUrgent(a: Prioritized, b: Prioritized): boolean {
  return a.priority > b.priority || (a.priority === b.priority && a.turn < b.turn);
}
