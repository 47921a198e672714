/** A changed flag makes V8 refuse the compiled form of Node's own modules, so they get this long to load first. */
const CHECK_MS = 300;
const SMALL_HEAP_BYTES = 64 * 2 ** 20;

/**
 * V8 counts the work of its compiler and collector threads as free, but a crawl keeps the cores busy itself. These two
 * thresholds spare them. This is for the command alone: a library must not tune its host.
 */
export function tuneEngine(): void {
  const timer = setInterval(() => {
    const v8 = process.getBuiltinModule('node:v8');
    const isSmall = v8.getHeapStatistics().used_heap_size < SMALL_HEAP_BYTES;
    // A crawl spreads its time over hundreds of functions, and inlining them deeply costs more than it gains.
    v8.setFlagsFromString('--max-inlined-bytecode-size-cumulative=450');
    // A small heap may grow fourfold between full collections. A large one is left to V8.
    v8.setFlagsFromString(`--heap-growing-percent=${isSmall ? 300 : 0}`);
    if (!isSmall) clearInterval(timer);
  }, CHECK_MS).unref();
}
