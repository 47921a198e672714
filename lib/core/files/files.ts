// File operations in the form that works on Linux, macOS and Windows alike.
import {
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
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

/** Opens a new file that is to replace `path`, if there is one, and that no more people may read than could read that. */
export function openReplacement(temporary: string, path: string): number {
  const old = statSync(path, { throwIfNoEntry: false });
  const descriptor = openSync(temporary, 'w', old ? 0o600 : 0o666);
  if (!old) return descriptor;
  let mode = old.mode & 0o777;
  try {
    fchownSync(descriptor, process.getuid?.() === 0 ? old.uid : -1, old.gid);
  } catch {
    // The file stays in our own group, which the old one gave no rights to.
    mode &= ~0o070 | ((mode & 0o007) << 3);
  }
  try {
    fchmodSync(descriptor, mode);
  } catch {
    // Some file systems have no modes.
  }
  return descriptor;
}

/** Replaces a small file by way of a temporary one, so that it is never seen in part. It is not flushed to the disk. */
export async function writeWhole(path: string, temporary: string, content: string | Uint8Array): Promise<void> {
  const descriptor = openReplacement(temporary, path);
  try {
    writeFileSync(descriptor, content);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  } finally {
    closeSync(descriptor);
  }
  await replaceFile(temporary, path);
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

/** Null where there is no such file. */
export function textIfPresent(path: string): string | null {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : null;
}
