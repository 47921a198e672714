import { once } from 'node:events';
import { explained } from '../file-errors.js';
import type { Page } from '../records.js';
import { isClosedPipe } from './interruption.js';

/** Writes to stdout. A reader that has gone away is no error. */
export async function printing(write: () => Promise<void>): Promise<void> {
  process.stdout.on('error', () => {});
  await write().catch((error: unknown) => {
    if (!isClosedPipe(error)) throw explained(error, 'cannot write to stdout');
  });
}

export async function printData(text: string): Promise<void> {
  if (!process.stdout.writable) return;
  await printing(
    () => new Promise((resolve, reject) => process.stdout.write(text, (error) => (error ? reject(error) : resolve()))),
  );
}

/** Prints a page as a line of JSON. The promise, if there is one, holds the crawl back for a slow reader. */
export function printPage(page: Page, stopped: AbortSignal): Promise<unknown> | undefined {
  if (!process.stdout.writable || process.stdout.write(`${JSON.stringify(page)}\n`)) return undefined;
  return once(process.stdout, 'drain', { signal: stopped }).catch(() => {});
}
