import { closeSync, fstatSync, openSync, readSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { explained } from '../../core/files/file-errors.js';
import { makeFolder } from '../../core/files/files.js';
import { InputError } from '../../core/input-error.js';
import { infoRecord } from './warc-records.js';

/**
 * Each gzip member starts with this, then two 32-bit numbers: its length, and that of the members that must follow it.
 * They lie in gzip's extra field, where other readers pass over them, and let a torn end be found without inflating.
 */
const MARK = Buffer.from([0x1f, 0x8b, 8, 4, 0, 0, 0, 0, 0, 0xff, 12, 0, 0x63, 0x72, 8, 0]);
const HEAD_BYTES = MARK.length + 8;
const PLAIN_HEAD_BYTES = 10;

/** Joins gzip members that are kept or cut off together. */
function marked(members: Buffer[]): Buffer {
  const parts = members.map((member) => Buffer.concat([MARK, Buffer.alloc(8), member.subarray(PLAIN_HEAD_BYTES)]));
  let following = 0;
  for (const part of parts.toReversed()) {
    part.writeUInt32LE(part.length, MARK.length);
    part.writeUInt32LE(following, MARK.length + 4);
    following += part.length;
  }
  return Buffer.concat(parts);
}

/** Where the last whole exchange ends. */
function endOfWholeRecords(file: number): number {
  const { size } = fstatSync(file);
  const head = Buffer.alloc(HEAD_BYTES);
  for (let at = 0; ; ) {
    const read = readSync(file, head, 0, HEAD_BYTES, at);
    const start = head.subarray(0, Math.min(read, MARK.length));
    // A power cut can leave zeros at the end.
    if (at > 0 && start.every((byte) => byte === 0)) return at;
    if (!start.equals(MARK.subarray(0, start.length))) {
      throw new InputError(at === 0 ? 'it exists, and is not an archive of crawlrank' : `it is damaged at byte ${at}`);
    }
    const end = at + head.readUInt32LE(MARK.length) + head.readUInt32LE(MARK.length + 4);
    if (read < HEAD_BYTES || end > size || end === at) return at;
    at = end;
  }
}

/** An archive that is only ever added to. */
export class WarcFile {
  readonly #path: string;
  #file: number | undefined;
  #opened: Promise<void> | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  /** Cuts off a torn end. It waits for the first request, by when the state has proved that no other crawl is running. */
  open(): Promise<void> {
    return (this.#opened ??= this.#open());
  }

  async #open(): Promise<void> {
    this.#explaining(() => {
      makeFolder(dirname(this.#path));
      const file = (this.#file = openSync(this.#path, 'a+'));
      // By its path, since Windows does not truncate through a descriptor that appends.
      truncateSync(this.#path, endOfWholeRecords(file));
    });
    await this.append([infoRecord()]);
  }

  async append(records: Uint8Array[]): Promise<void> {
    const bytes = marked(await Promise.all(records.map((record) => promisify(gzip)(record))));
    this.#explaining(() => this.#file !== undefined && writeFileSync(this.#file, bytes));
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  #explaining(work: () => unknown): void {
    try {
      work();
    } catch (error) {
      // Nothing may follow a record that is torn.
      this.close();
      throw explained(error, `cannot write to ${this.#path}`);
    }
  }
}
