/** By then the threads have started. Also, a changed flag makes V8 refuse the compiled form of Node's own modules. */
const AFTER_START_MS = 200;
const SMALL_HEAP_BYTES = 64 * 2 ** 20;
/** `--heap-growing-percent` also applies to the parser threads. Their heaps show only in the resident memory, so that has a limit too. */
const SMALL_PROCESS_BYTES = 256 * 2 ** 20;
/** From here on, the room that the heap keeps for growing is most of what a crawl could save. */
const LARGE_HEAP_BYTES = 192 * 2 ** 20;
const HEAP_CHECK_MS = 250;

const V8_VERSION = Number.parseInt(process.versions.v8, 10);
/** That of Node 26. V8 prints an error for a flag that it has dropped, so a later one is left as it is. */
const LAST_TRIED_V8 = 14;

const FLAGS = [
  // The time is spread over hundreds of functions, and optimising them thoroughly costs more than it gains.
  '--max-inlined-bytecode-size-cumulative=100',
  '--no-turbo-loop-peeling',
  // Each runs once a page, so it would take thousands of pages to be thought hot. Later versions lack the flag.
  ...(V8_VERSION <= 11 ? ['--interrupt-budget=12000'] : []),
  // Little survives a young collection. So helper threads cost more to wake than they save.
  '--no-parallel-scavenge',
  // V8 takes the records of the pages in flight for long-lived ones. In the old space they would keep their pages alive.
  '--no-allocation-site-pretenuring',
];

const v8 = (): typeof import('node:v8') => process.getBuiltinModule('node:v8');

/**
 * Only the command does this: a library must not tune its host. Thread priorities stay as they are, since lower ones gain
 * 5% on idle cores and cost up to half the rate on busy ones.
 */
export function tuneProcess(): void {
  if (V8_VERSION > LAST_TRIED_V8) return;
  setTimeout(() => {
    for (const flag of FLAGS) v8().setFlagsFromString(flag);
    paceCollections();
  }, AFTER_START_MS).unref();
}

/** Left alone, V8 collects a small heap every few megabytes, and lets a large one grow fourfold. The reverse suits a crawl. */
function paceCollections(wasSmall = true): void {
  const used = v8().getHeapStatistics().used_heap_size;
  const isSmall = wasSmall && used < SMALL_HEAP_BYTES && process.memoryUsage.rss() < SMALL_PROCESS_BYTES;
  const percent = isSmall ? 300 : used < LARGE_HEAP_BYTES ? 70 : 25;
  v8().setFlagsFromString(`--heap-growing-percent=${percent}`);
  if (used < LARGE_HEAP_BYTES) setTimeout(paceCollections, HEAP_CHECK_MS, isSmall).unref();
}
