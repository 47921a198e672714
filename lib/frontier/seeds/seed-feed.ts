import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { type WarningOptions, warn } from '../../core/options/options.js';
import { notASeed, parseSeed, type Seed } from '../../core/url/seed.js';

export type Seeds = string | URL | Iterable<string | URL> | AsyncIterable<string | URL>;

const BATCH_SIZE = 256;
const DONE = { done: true, value: undefined } as const;

function isOneSeed(seeds: Seeds): seeds is string | URL {
  return typeof seeds === 'string' || seeds instanceof URL;
}

/** The seeds that were named one by one, as opposed to read from a list. */
export function namedSeeds(seeds: Seeds): Seed[] {
  const written: unknown[] = isOneSeed(seeds) ? [seeds] : Array.isArray(seeds) ? seeds : [];
  return written.flatMap((seed) => parseSeed(String(seed)) ?? []);
}

/** Hands out the seeds that have arrived, in batches, without waiting for a slow source to fill one. */
export class SeedFeed {
  readonly #source: Readable;
  readonly #seeds: AsyncIterator<unknown>;
  readonly #options: WarningOptions;
  #pending: Promise<IteratorResult<unknown>> | null = null;
  #isClosed = false;
  isExhausted = false;

  constructor(seeds: Seeds, options: WarningOptions, onError: (error: Error) => void) {
    this.#source = seeds instanceof Readable ? seeds : Readable.from(isOneSeed(seeds) ? [seeds] : seeds);
    this.#source.on('error', (error) => this.#isClosed || onError(error));
    this.#seeds = this.#source[Symbol.asyncIterator]();
    this.#options = options;
  }

  /** Waits for one seed, and takes with it those that come within the same turn of the event loop. */
  async pull(): Promise<Seed[]> {
    const seeds: Seed[] = [];
    let turn: Promise<undefined> | undefined;
    for (let count = 0; count < BATCH_SIZE; count++) {
      this.#pending ??= this.#seeds.next().catch(() => DONE);
      const next = await (turn ? Promise.race([this.#pending, turn]) : this.#pending);
      if (!next) break;
      this.#pending = null;
      if (next.done) {
        this.isExhausted = true;
        break;
      }
      turn ??= setImmediate(undefined);
      const seed = parseSeed(String(next.value));
      if (seed) seeds.push(seed);
      else warn(this.#options, `seed ${notASeed(String(next.value))}`);
    }
    // An endless source that never waits would otherwise starve sockets and timers.
    await turn;
    return seeds;
  }

  close(): void {
    this.#isClosed = true;
    this.#source.destroy();
  }
}
