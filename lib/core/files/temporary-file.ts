import { closeSync, openSync, statfsSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatCount } from '../format.js';
import { InputError } from '../input-error.js';
import { explained } from './file-errors.js';

const forgotten = new FinalizationRegistry<number>(closeSync);

const megabytes = (bytes: number): string => `${formatCount(Math.ceil(bytes / 2 ** 20))}MB`;

function explaining<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    const { message } = explained(error, `cannot write to the temporary folder ${tmpdir()}`) as Error;
    throw new InputError(`${message}; TMPDIR names another`);
  }
}

/** It loses its name at once, so the system removes it however the process ends. */
export class TemporaryFile {
  readonly descriptor: number;
  #length = 0;

  /** Throws if the disk has no room for that many bytes. */
  constructor(bytes = 0) {
    const path = join(tmpdir(), `crawlrank-${crypto.randomUUID()}`);
    this.descriptor = explaining(() => {
      const { bavail, bsize } = statfsSync(tmpdir());
      if (bavail * bsize < bytes)
        throw new InputError(`${megabytes(bytes)} are needed, and ${megabytes(bavail * bsize)} are free`);
      const descriptor = openSync(path, 'wx+', 0o600);
      unlinkSync(path);
      return descriptor;
    });
    forgotten.register(this, this.descriptor, this);
  }

  /** Returns where the data starts. */
  append(data: Uint8Array | Uint32Array): number {
    const start = this.#length;
    explaining(() => {
      for (let done = 0; done < data.byteLength; )
        done += writeSync(this.descriptor, data, done, data.byteLength - done, start + done);
    });
    this.#length += data.byteLength;
    return start;
  }

  close(): void {
    if (forgotten.unregister(this)) closeSync(this.descriptor);
  }
}
