import { readSync } from 'node:fs';
import { TemporaryFile } from './temporary-file.js';

/** A site of this many pages needs no disk. */
const KEPT_IN_MEMORY = 2 ** 14;

const v8 = (): typeof import('node:v8') => process.getBuiltinModule('node:v8');

/** Plain data in a temporary file, each value by its place. */
export class FileList<Value> {
  /** Where each value starts, and where the last ends. */
  readonly #starts = [0];
  #file: TemporaryFile | undefined;

  /** Returns its place. Throws if the disk takes no more. */
  push(value: Value): number {
    // This copies long strings as they are, several times faster than JSON would.
    const bytes = v8().serialize(value);
    return this.#starts.push((this.#file ??= new TemporaryFile()).append(bytes) + bytes.length) - 2;
  }

  at(place: number): Value {
    const bytes = Buffer.allocUnsafe(this.#starts[place + 1]! - this.#starts[place]!);
    readSync(this.#file!.descriptor, bytes, 0, bytes.length, this.#starts[place]!);
    return v8().deserialize(bytes) as Value;
  }

  close(): void {
    this.#file?.close();
  }
}

/** Keeps its first values in memory and the others in a file, for as long as the disk takes them. */
export class SpillingList<Value> {
  readonly #kept: Value[] = [];
  readonly #spilled = new FileList<Value>();
  #isDiskFull = false;

  /** Returns its place, which is negative for one in the file. */
  push(value: Value): number {
    try {
      if (this.#kept.length >= KEPT_IN_MEMORY && !this.#isDiskFull) return ~this.#spilled.push(value);
    } catch {
      this.#isDiskFull = true;
    }
    return this.#kept.push(value) - 1;
  }

  at(place: number): Value {
    return place < 0 ? this.#spilled.at(~place) : this.#kept[place]!;
  }
}
