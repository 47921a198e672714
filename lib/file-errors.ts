import { getSystemErrorMap } from 'node:util';
import { InputError } from './input-error.js';

/** Says what was being done when a file or its content failed. Any other error is a bug, and passes unchanged. */
export function explained(error: unknown, doing: string): unknown {
  if (error instanceof InputError) return new InputError(`${doing}: ${error.message}`);
  const { errno, code } = error as NodeJS.ErrnoException;
  if (errno === undefined) return error;
  // `mkdir` says that a file exists where it means that the file is no folder.
  const cause = code === 'EEXIST' ? 'a file is in the way' : code === 'EISDIR' ? 'it is a folder' : undefined;
  return new InputError(`${doing}: ${cause ?? getSystemErrorMap().get(errno)?.[1] ?? code}`);
}

export async function explaining<T>(doing: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw explained(error, doing);
  }
}
