import { existsSync } from 'node:fs';
import { mkdir, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { InputError } from '../input-error.js';
import { sweepTemporaries } from '../output/atomic-file.js';
import { explaining } from '../file-errors.js';

/** Node's recursive `mkdir` never returns where a parent exists and yet takes no children, as under /proc. */
async function makeFolder(folder: string): Promise<void> {
  if (existsSync(folder)) return;
  if (dirname(folder) !== folder) await makeFolder(dirname(folder));
  // Workers that start together may share a folder.
  await mkdir(folder).catch((error: NodeJS.ErrnoException) => (existsSync(folder) ? undefined : Promise.reject(error)));
}

/** Creates the folder and proves that the files can be written, so that no crawl is spent for nothing. */
export function prepareFolder(flag: string, folder: string, files: readonly string[] = []): Promise<void> {
  return explaining(`${flag}: cannot write to ${folder}`, async () => {
    await makeFolder(folder);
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
