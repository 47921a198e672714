import { createRequire } from 'node:module';

// The bundles lie beside this file, so these work the same from inside them.

export function libFile(path: string): URL {
  return new URL(path, import.meta.url);
}

/** Loads at the moment of need, for what most crawls never use. A path is relative to lib/. */
export const requireNow = createRequire(import.meta.url);
