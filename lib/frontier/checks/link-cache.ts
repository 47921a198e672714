import { createReadStream, existsSync } from 'node:fs';
import { writePieces } from '../../core/files/atomic-file.js';
import { explaining } from '../../core/files/file-errors.js';
import { InputError } from '../../core/input-error.js';
import { lineBatches } from '../../core/input/lines.js';
import type { Resource } from '../../store/resource.js';

const KEPT_MS = 7 * 24 * 3_600_000;

/** A line of the file, as JSON. */
interface Entry extends Pick<Resource, 'url' | 'status' | 'hops' | 'bytes'> {
  checkedAt: string;
}

function entryIn(line: string, number: number): Entry {
  try {
    const entry = JSON.parse(line) as Entry;
    if ([entry.url, entry.checkedAt, ...entry.hops].every((text) => typeof text === 'string')) return entry;
  } catch {
    // The message below covers it.
  }
  throw new InputError(`line ${number} is not from a link cache; name another file, or delete this one`);
}

/** The good answers that URLs out of scope gave within the last week. A bad answer is never kept. */
export class LinkCache {
  readonly #path: string;
  readonly #entries = new Map<string, Entry>();
  #isRead = false;

  constructor(path: string) {
    this.#path = path;
  }

  /** Throws for a file that is no cache, which is then not written either. */
  async read(): Promise<void> {
    let number = 0;
    await explaining(`--link-cache ${this.#path}`, async () => {
      for await (const lines of existsSync(this.#path) ? lineBatches(createReadStream(this.#path)) : [])
        for (const line of lines) {
          number++;
          const entry = line.trim() === '' ? null : entryIn(line, number);
          const ageMs = Date.now() - Date.parse(entry?.checkedAt ?? '');
          if (ageMs < KEPT_MS && ageMs > -KEPT_MS) this.#entries.set(entry!.url, entry!);
        }
    });
    this.#isRead = true;
    await this.write();
  }

  get(url: string): Omit<Entry, 'checkedAt'> | undefined {
    return this.#entries.get(url);
  }

  add({ url, status, hops, bytes }: Omit<Entry, 'checkedAt'>): void {
    this.#entries.set(url, { url, status, hops, bytes, checkedAt: new Date().toISOString() });
  }

  async write(): Promise<void> {
    const lines = [...this.#entries.keys()].sort().map((url) => `${JSON.stringify(this.#entries.get(url))}\n`);
    if (this.#isRead) await explaining(`--link-cache ${this.#path}`, () => writePieces(this.#path, [lines.join('')]));
  }
}
