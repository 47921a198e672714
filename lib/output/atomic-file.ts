import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Writable } from 'node:stream';

/** Lets `write` fill a temporary file beside `path`, then renames it. After a failure `path` is as it was. */
export async function writeAtomically(path: string, write: (file: Writable) => Promise<void>): Promise<void> {
  const temporary = join(dirname(path), `.${basename(path)}.${randomUUID().slice(0, 8)}.tmp`);
  await mkdir(dirname(path), { recursive: true });
  const file = createWriteStream(temporary, { highWaterMark: 256 * 1024 });
  const closed = new Promise<void>((resolve) => file.on('close', resolve));
  try {
    await write(file);
    await closed;
    await rename(temporary, path);
  } catch (error) {
    file.on('error', () => {}).destroy();
    await closed;
    await rm(temporary, { force: true });
    throw error;
  }
}
