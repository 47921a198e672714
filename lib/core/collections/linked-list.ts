export interface Listed<T> {
  readonly value: T;
  before: Listed<T> | null;
  after: Listed<T> | null;
  isListed: boolean;
}

/**
 * Holds what comes and goes with each request, oldest first. A `Set` would rebuild its table all the time, and V8's old
 * tables keep their members, with all that those hold, until the next full collection.
 */
export class LinkedList<T> {
  size = 0;
  #first: Listed<T> | null = null;
  #last: Listed<T> | null = null;

  get first(): T | undefined {
    return this.#first?.value;
  }

  add(value: T): Listed<T> {
    const node = { value, before: this.#last, after: null, isListed: true };
    if (this.#last) this.#last.after = node;
    else this.#first = node;
    this.size++;
    return (this.#last = node);
  }

  /** False if it was not in the list. */
  remove(node: Listed<T> | undefined): boolean {
    if (!node?.isListed) return false;
    const { before, after } = node;
    if (before) before.after = after;
    else this.#first = after;
    if (after) after.before = before;
    else this.#last = before;
    node.before = node.after = null;
    node.isListed = false;
    this.size--;
    return true;
  }

  /** A copy, so that the list may change meanwhile. */
  values(): T[] {
    const values: T[] = [];
    for (let node = this.#first; node; node = node.after) values.push(node.value);
    return values;
  }
}
