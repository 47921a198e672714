import { once } from 'node:events';
import type { Page } from '../records.js';

/** Prints a page as a line of JSON. The promise, if there is one, holds the crawl back for a slow reader. */
export function printPage(page: Page, stopped: AbortSignal): Promise<unknown> | undefined {
  if (!process.stdout.writable || process.stdout.write(`${JSON.stringify(page)}\n`)) return undefined;
  return once(process.stdout, 'drain', { signal: stopped }).catch(() => {});
}
