import { open } from 'node:fs/promises';
import type { Readable } from 'node:stream';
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
