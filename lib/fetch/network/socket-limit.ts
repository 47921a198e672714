import { readFileSync } from 'node:fs';
import { type CrawlOptions, DEFAULTS } from '../../core/options/options.js';

/** Node itself, a state, name lookups and the outputs keep about this many files open. */
const OTHER_FILES = 64;
/** Each parser thread keeps about this many open. */
const FILES_A_THREAD = 8;
const MOST_THREADS_BY_DEFAULT = 4;
const MIN_IDLE_CONNECTIONS = 256;

export interface SocketLimits {
  concurrency: number;
  maxIdle: number;
  /** Busy and idle together. */
  maxOpen: number;
}

/** What `ulimit -n` gives. */
export function openFileLimit(): number {
  if (process.platform === 'win32') return Infinity;
  try {
    // The report takes much longer to make.
    if (process.platform === 'linux')
      return Number(/^Max open files +(\d+)/m.exec(readFileSync('/proc/self/limits', 'latin1'))?.[1] ?? Infinity);
    const report = process.report.getReport() as { userLimits: { open_files: { soft: number | string } } };
    return Number(report.userLimits.open_files.soft) || Infinity;
  } catch {
    return Infinity;
  }
}

/** Where the files do not suffice, idle connections give way first. */
export function socketLimits(options: CrawlOptions, fileLimit: number): SocketLimits {
  const { concurrency: wanted = DEFAULTS.concurrency, threads = MOST_THREADS_BY_DEFAULT } = options;
  const files = fileLimit - OTHER_FILES - threads * FILES_A_THREAD;
  // Each request may leave its socket open while it writes its page.
  const maxOpen = Math.max((options.save ?? options.cache) === undefined ? files : Math.floor(files / 2), 1);
  const concurrency = Math.min(wanted, maxOpen);
  return { concurrency, maxIdle: Math.max(concurrency, MIN_IDLE_CONNECTIONS), maxOpen };
}
