import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { explained } from '../files/file-errors.js';
import { InputError } from '../input-error.js';

/** What `parse` makes of a host's file, or null if there is no such file. Its errors name the file. */
export function readHostFile<T>(path: string | undefined, parse: (text: string, path: string) => T): T | null {
  if (path === undefined || !existsSync(path)) return null;
  try {
    const text = new TextDecoder().decode(readFileSync(path));
    if (text.includes('\0')) throw new InputError('not UTF-8 text; save it as UTF-8');
    return parse(text, path);
  } catch (error) {
    const isOfFile = error instanceof InputError || (error as NodeJS.ErrnoException).errno !== undefined;
    throw explained(isOfFile ? error : new InputError((error as Error).message.split('\n', 1)[0]), relative('', path));
  }
}

/** A project keeps its configuration beside the built folder, or further up in its repository. */
export function projectFile(folder: string, name: string): string | undefined {
  for (let at = folder; ; at = dirname(at)) {
    if (existsSync(join(at, name))) return join(at, name);
    if (existsSync(join(at, '.git')) || at === dirname(at)) return undefined;
  }
}
