import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { makeFolder, openReplacement, replaceFile } from './files.js';

/** Lets `write` fill a temporary file beside `path`, then renames it. After a failure `path` is as it was. */
export async function writeAtomically(
  path: string,
  write: (file: Writable, descriptor: number) => Promise<void>,
): Promise<void> {
  const temporary = join(dirname(path), `.${basename(path)}.${process.pid}-${randomUUID().slice(0, 8)}.tmp`);
  makeFolder(dirname(path));
  const descriptor = openReplacement(temporary, path);
  const file = createWriteStream(temporary, {
    fd: descriptor,
    highWaterMark: 256 * 1024,
    flush: true,
  });
  const closed = new Promise<void>((resolve) => file.on('close', resolve));
  try {
    await write(file, descriptor);
    await closed;
    await replaceFile(temporary, path);
  } catch (error) {
    file.on('error', () => {}).destroy();
    await closed;
    await rm(temporary, { force: true });
    throw error;
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** Removes the temporary files that killed processes left in a folder. */
export async function sweepTemporaries(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const pid = /^\..+\.(\d+)-[\da-f]{8}\.tmp$/.exec(name)?.[1];
    if (pid && !isRunning(Number(pid))) await rm(join(folder, name), { force: true });
  }
}

type Piece = string | Uint8Array;

/** The same for content that comes as pieces. */
export function writePieces(path: string, pieces: Iterable<Piece> | AsyncIterable<Piece>): Promise<void> {
  return writeAtomically(path, (file) => pipeline(pieces, file));
}
