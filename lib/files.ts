// File operations in the form that works on Linux, macOS and Windows alike.
import { existsSync, mkdirSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';

const RENAME_WAITS_MS = process.platform === 'win32' ? [20, 100, 400, 1500] : [];
const IN_USE = new Set(['EPERM', 'EACCES', 'EBUSY']);

/** Node's recursive `mkdir` throws for the root of a Windows drive, and never returns under /proc. */
export function makeFolder(folder: string): void {
  if (existsSync(folder)) return;
  if (dirname(folder) !== folder) makeFolder(dirname(folder));
  try {
    mkdirSync(folder);
  } catch (error) {
    // Workers that start together may share a folder.
    if (!existsSync(folder)) throw error;
  }
}

/** Windows refuses to rename a file, or to replace one, while a virus scanner or an indexer has it open. */
export async function replaceFile(from: string, to: string): Promise<void> {
  for (const waitMs of RENAME_WAITS_MS) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!IN_USE.has((error as NodeJS.ErrnoException).code!)) throw error;
      await setTimeout(waitMs);
    }
  }
  await rename(from, to);
}

/** A host as the name of a folder. Windows forbids some characters, a dot at the end, and the names of its devices. */
export function folderNameOf(host: string, platform = process.platform): string {
  // A URL's host can be `..`.
  if (/^\.+$/.test(host)) return '_';
  if (platform !== 'win32') return host;
  return host.replace(/[:*"]|\.$/g, '_').replace(/^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))/, '_');
}
