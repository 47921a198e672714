import { explained } from '../core/files/file-errors.js';
import { withoutControls } from '../core/printable.js';
import type { Page } from '../core/records.js';
import { isClosedPipe } from './interruption.js';

function ignore(): void {}

/** Writes to stdout. A reader that has gone away is no error. */
export async function printing(write: () => Promise<void>): Promise<void> {
  // The write's own callback gets the error. One listener serves every call.
  process.stdout.off('error', ignore).on('error', ignore);
  await write().catch((error: unknown) => {
    if (!isClosedPipe(error)) throw explained(error, 'cannot write to stdout');
  });
}

/** False if the reader has gone away. */
export async function printData(text: string): Promise<boolean> {
  if (!process.stdout.writable) return false;
  let isTaken = false;
  await printing(async () => {
    await new Promise<void>((resolve, reject) =>
      process.stdout.write(text, (error) => (error ? reject(error) : resolve())),
    );
    isTaken = true;
  });
  return isTaken;
}

/** Prints a page as a line of JSON, and says whether the system has taken it. That holds the crawl back for a slow reader. */
export function printPage(page: Page, stopped: AbortSignal): boolean | Promise<boolean> {
  if (!process.stdout.writable) return false;
  return new Promise((resolve) => {
    const giveUp = (): void => resolve(false);
    process.stdout.write(`${JSON.stringify(page.body ? { ...page, body: undefined } : page)}\n`, (error) => {
      stopped.removeEventListener('abort', giveUp);
      resolve(!error);
    });
    // After a signal, a reader that has stalled is not waited for.
    if (!stopped.aborted) stopped.addEventListener('abort', giveUp);
    else if (process.stdout.writableLength > 0) giveUp();
  });
}

/** For lines that hold text from the web, which must not steer a terminal. */
export function printText(text: string): Promise<boolean> {
  return printData(text.replace(/[^\t\n]+/g, withoutControls));
}
