import { readSync } from 'node:fs';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { TemporaryFile } from '../../core/files/temporary-file.js';

export type Place = readonly [start: number, length: number];

/** Gives bodies back in any order, which an archive that is gzipped as a whole cannot do. */
export class BodyFile {
  readonly #file = new TemporaryFile();

  add(bytes: Buffer): Place {
    const packed = deflateRawSync(bytes, { level: 1 });
    return [this.#file.append(packed), packed.length];
  }

  read([start, length]: Place): Buffer {
    const packed = Buffer.allocUnsafe(length);
    readSync(this.#file.descriptor, packed, 0, length, start);
    return inflateRawSync(packed);
  }

  close(): void {
    this.#file.close();
  }
}
