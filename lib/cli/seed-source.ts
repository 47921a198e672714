import { once } from 'node:events';
import { explained, explaining } from '../core/files/file-errors.js';
import { closable } from '../core/stream/record-streams.js';
import { readSeeds } from '../frontier/seeds/read-seeds.js';
import type { Seeds } from '../frontier/seeds/seed-feed.js';
import { inputName, openInput } from './files.js';
import type { Settings } from './flags.js';
import type { Terminal } from './terminal.js';

const MANY_SEEDS = 1000;

export interface SeedSource {
  seeds: Seeds;
  /** Why the list could not be read to its end. The seeds before the fault are still crawled. */
  error?: Error;
}

/** Waits for the first byte of a piped stdin, or its end, and leaves it unread. */
export async function hasPipedInput(): Promise<boolean> {
  if (process.stdin.isTTY) return false;
  await once(process.stdin, 'readable');
  return process.stdin.readableLength > 0;
}

/** The seeds given as arguments, then those of `--seeds` or of a piped stdin. */
export async function openSeeds(given: string[], settings: Settings, terminal: Terminal): Promise<SeedSource> {
  const { maxPages, maxPagesPerDomain, maxDepth, maxTimeMs } = settings;
  const hasLimit = (maxPages ?? maxPagesPerDomain ?? maxDepth) !== undefined || Boolean(maxTimeMs);
  const warnOfSize = (): void => {
    if (hasLimit) return;
    terminal.warn('more than 1,000 seeds and no limit: every site is crawled whole; see --max-depth 0 and --max-pages');
  };
  if (given.length > MANY_SEEDS) warnOfSize();
  const path = settings.seeds ?? (given.length === 0 && !process.stdin.isTTY ? '-' : undefined);
  if (path === undefined) return { seeds: given };

  const name = inputName(path);
  const input = await explaining(`--seeds ${path}`, () => openInput(path));
  const list = readSeeds(input, { onWarning: (message) => terminal.warn(`${name}: ${message}`) });
  async function* all(): AsyncGenerator<string[], void> {
    if (given.length > 0) yield given;
    let count = given.length;
    try {
      for await (const seed of list) {
        if (++count === MANY_SEEDS + 1) warnOfSize();
        yield [seed];
      }
    } catch (error) {
      if (!seeds.destroyed) source.error = explained(error, name) as Error;
    }
  }
  const seeds = closable(all(), () => list.destroy());
  const source: SeedSource = { seeds };
  return source;
}
