import { read } from 'node:fs';
import { open } from 'node:fs/promises';
import { promisify } from 'node:util';
import type { Entry, ZipFile } from 'yauzl';
import { TemporaryFile } from '../../core/files/temporary-file.js';
import { InputError } from '../../core/input-error.js';
import { ZIP } from '../../core/input/unpacked.js';

/** Reads up to `length` bytes of a file. */
export type ReadAt = (position: number, length: number) => Promise<Buffer>;

function readerOf(descriptor: number): ReadAt {
  return async (position, length) => {
    const { buffer, bytesRead } = await promisify(read)(descriptor, Buffer.allocUnsafe(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  };
}

export const isZip = (start: Buffer): boolean => ZIP.equals(start.subarray(0, ZIP.length));

async function* zippedWarcs(path: string): AsyncGenerator<ReadAt> {
  const { openPromise } = await import('yauzl');
  let zip: ZipFile | undefined;
  let count = 0;
  try {
    zip = await openPromise(path, { autoClose: false });
    for await (const entry of zip.eachEntry() as AsyncIterable<Entry>) {
      if (!/\.warc(?:\.gz)?$/i.test(entry.fileName) || entry.fileName.startsWith('__MACOSX/')) continue;
      const copy = new TemporaryFile();
      try {
        for await (const chunk of await zip.openReadStreamPromise(entry)) copy.append(chunk as Buffer);
        count++;
        yield readerOf(copy.descriptor);
      } finally {
        copy.close();
      }
    }
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`the zip file is damaged: ${(error as Error).message}`);
  } finally {
    zip?.close();
  }
  if (count === 0) throw new InputError('the zip file holds no WARC file');
}

/** The file itself or, for a WACZ, each WARC file in it. Each can be read until the next is asked for. */
export async function* archiveFiles(path: string, { unzips = true } = {}): AsyncGenerator<ReadAt> {
  const file = await open(path);
  try {
    const readAt = readerOf(file.fd);
    if (unzips && isZip(await readAt(0, 4))) yield* zippedWarcs(path);
    else yield readAt;
  } finally {
    await file.close();
  }
}
