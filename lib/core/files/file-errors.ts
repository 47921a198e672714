import { getSystemErrorMap } from 'node:util';
import { InputError } from '../input-error.js';

const CAUSES: Record<string, string> = {
  // `mkdir` says that a file exists where it means that the file is no folder.
  EEXIST: 'a file is in the way',
  EISDIR: 'it is a folder',
  ...(process.platform === 'win32' && { EPERM: 'it is read-only, or open in another program' }),
};

/** Says what was being done when a file or its content failed. Any other error is a bug, and passes unchanged. */
export function explained(error: unknown, doing: string): unknown {
  if (error instanceof InputError) return new InputError(`${doing}: ${error.message}`);
  const { errno, code } = error as NodeJS.ErrnoException;
  if (errno === undefined) return error;
  return new InputError(`${doing}: ${CAUSES[code!] ?? getSystemErrorMap().get(errno)?.[1] ?? code}`);
}

export async function explaining<T>(doing: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw explained(error, doing);
  }
}
