import { Readable } from 'node:stream';
import { type WarningOptions, warn } from '../options.js';
import { lineBatches, type TextInput } from '../stream/lines.js';
import type { Source } from '../stream/typed.js';
import { parseSeed } from '../url/seed.js';
import { notASeed } from './seed-feed.js';

/** The seeds of a list, read as they are needed. A bad line is a warning. Destroying the stream closes the input. */
export function readSeeds(input: TextInput, options: WarningOptions = {}): Source<string> {
  const batches = seedBatches(input, options);
  const seeds = new Readable({
    objectMode: true,
    read() {
      batches.next().then(
        ({ value }) => (value ?? [null]).forEach((seed) => this.push(seed)),
        (error: Error) => this.destroy(error),
      );
    },
    destroy(error, destroyed) {
      // A generator that waits for input cannot be returned until some arrives.
      if (input instanceof Readable) input.destroy();
      batches.return().catch(() => {});
      destroyed(error);
    },
  });
  if (input instanceof Readable) input.on('error', (error) => seeds.destroy(error));
  return seeds;
}

async function* seedBatches(input: TextInput, options: WarningOptions): AsyncGenerator<string[], void> {
  let number = 0;
  for await (const lines of lineBatches(input)) {
    const seeds: string[] = [];
    for (const line of lines) {
      number++;
      const text = line.trim();
      if (text === '' || text.startsWith('#')) continue;
      const seed = parseSeed(text);
      if (seed) seeds.push(seed.url);
      else warn(options, `line ${number}: ${notASeed(text)}`);
    }
    if (seeds.length > 0) yield seeds;
  }
}
