import { open } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { join } from 'node:path';
import { rm, stat, writeFile } from 'node:fs/promises';
import { existsSync, realpathSync } from 'node:fs';
import { sweepTemporaries } from '../core/files/atomic-file.js';
import { explaining } from '../core/files/file-errors.js';
import { makeFolder } from '../core/files/files.js';
import { InputError } from '../core/input-error.js';

/** A file, or stdin for `-`. It is opened at once, so that a wrong name fails before any work. */
export async function openInput(path: string): Promise<Readable> {
  if (path === '-') return process.stdin;
  const file = await open(path);
  if (!(await file.stat()).isDirectory()) return file.createReadStream({ highWaterMark: 2 ** 18 });
  await file.close();
  throw new InputError('it is a folder');
}

export function inputName(path: string): string {
  return path === '-' ? 'stdin' : path;
}

/** Creates the folder and proves that the files can be written, so that no crawl is spent for nothing. */
export function prepareFolder(flag: string, folder: string, files: readonly string[] = []): Promise<void> {
  return explaining(`${flag}: cannot write to ${folder}`, async () => {
    makeFolder(folder);
    const probe = join(folder, `.probe.${process.pid}-00000000.tmp`);
    await writeFile(probe, '');
    await rm(probe);
    await sweepTemporaries(folder);
    for (const file of files) {
      const existing = await stat(join(folder, file)).catch(() => null);
      if (existing?.isDirectory()) throw new InputError(`${file} is a folder`);
    }
  });
}

export function holdsAny(folder: string, files: readonly string[]): boolean {
  return files.some((file) => existsSync(join(folder, file)));
}

export function isSameFile(a: string, b: string): boolean {
  return existsSync(a) && existsSync(b) && realpathSync(a) === realpathSync(b);
}
