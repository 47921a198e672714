/** A growing list of node numbers, outside the JavaScript heap. */
export class IdList {
  #ids = new Uint32Array(1024);
  length = 0;

  push(id: number): void {
    if (this.length === this.#ids.length) {
      const larger = new Uint32Array(this.length * 2);
      larger.set(this.#ids);
      this.#ids = larger;
    }
    this.#ids[this.length++] = id;
  }

  view(): Uint32Array {
    return this.#ids.subarray(0, this.length);
  }
}

/** Numbers names in the order in which they are first seen. */
export class Numbering {
  readonly names: string[] = [];
  readonly #ids = new Map<string, number>();

  find(name: string): number | undefined {
    return this.#ids.get(name);
  }

  add(name: string): number {
    this.#ids.set(name, this.names.length);
    return this.names.push(name) - 1;
  }

  idOf(name: string): number {
    return this.#ids.get(name) ?? this.add(name);
  }
}
