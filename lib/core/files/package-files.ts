import { createRequire } from 'node:module';

// The bundles lie two folders deep in lib/, as this file does, so its paths work the same from inside them.
const LIB = new URL('../../', import.meta.url);

export function libFile(path: string): URL {
  return new URL(path, LIB);
}

/** Loads at the moment of need, for what most crawls never use. A path is relative to lib/. */
export const requireNow = createRequire(LIB);

export const VERSION = (requireNow('../../package.json') as { version: string }).version;
export const USER_AGENT = `crawlrank/${VERSION}`;
