import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { explaining } from '../../core/files/file-errors.js';
import { makeFolder, writeWhole } from '../../core/files/files.js';
import { hashOf } from '../../store/page-files.js';

/** Where a round saves pages until it is judged. It lies too deep for `readCache` to look into. */
export function stagingFolder(save: string): string {
  return join(save, '.staged');
}

export function dropStagedFiles(save: string): Promise<void> {
  return explaining(`cannot write to ${save}`, () => rm(stagingFolder(save), { recursive: true, force: true }));
}

/** Moves the files into `save`, but for those of the URLs whose stored results stand. */
export async function commitStagedFiles(save: string, standing: readonly string[]): Promise<void> {
  const kept = new Set(standing.map(hashOf));
  await explaining(`cannot write to ${save}`, async () => {
    makeFolder(stagingFolder(save));
    for (const host of await readdir(stagingFolder(save))) {
      const [from, to] = [join(stagingFolder(save), host), join(save, host)];
      const names = new Set(await readdir(from));
      makeFolder(to);
      for (const hash of [...names].filter((name) => !name.includes('.') && !kept.has(name))) {
        if (!names.has(`${hash}.type`)) await rm(join(to, `${hash}.type`), { force: true });
        // The page's own name comes last, as when it is saved.
        for (const name of [`${hash}.link`, `${hash}.type`, hash])
          if (names.has(name))
            await writeWhole(join(to, name), join(from, 'moving.tmp'), await readFile(join(from, name)));
      }
    }
  });
  await dropStagedFiles(save);
}
