import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const SMALL_HEAP_BYTES = 64 * 2 ** 20;
const CHECK_MS = 250;

/**
 * Lets a small heap grow fourfold between full collections. Left alone, V8 runs one for every few megabytes, as it does
 * not count the marking that other threads do for it. This is for the command alone: a library must not tune its host.
 */
export function collectSmallHeapSeldom(): void {
  setFlagsFromString('--heap-growing-percent=300');
  const timer = setInterval(() => {
    if (getHeapStatistics().used_heap_size < SMALL_HEAP_BYTES) return;
    setFlagsFromString('--heap-growing-percent=0');
    clearInterval(timer);
  }, CHECK_MS).unref();
}
