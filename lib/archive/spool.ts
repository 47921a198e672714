import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { explained } from '../file-errors.js';

export type Place = readonly [start: number, length: number];

function writing<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw explained(error, `cannot write to the temporary folder ${tmpdir()}`);
  }
}

/** A temporary file that gives bytes back in any order, which an archive that is gzipped as a whole cannot do. */
export class Spool {
  readonly #file: number;
  #size = 0;

  constructor() {
    const path = join(tmpdir(), `crawlrank-${randomUUID()}`);
    this.#file = writing(() => openSync(path, 'wx+', 0o600));
    // Without a name it goes with the process, however that ends.
    unlinkSync(path);
  }

  add(bytes: Buffer): Place {
    const packed = deflateRawSync(bytes, { level: 1 });
    writing(() => writeFileSync(this.#file, packed));
    this.#size += packed.length;
    return [this.#size - packed.length, packed.length];
  }

  read([start, length]: Place): Buffer {
    const packed = Buffer.allocUnsafe(length);
    readSync(this.#file, packed, 0, length, start);
    return inflateRawSync(packed);
  }

  close(): void {
    closeSync(this.#file);
  }
}
