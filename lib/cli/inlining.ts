/** A changed flag makes V8 refuse the compiled form of Node's own modules, so they get this long to load first. */
const AFTER_START_MS = 300;

/**
 * V8 counts its compiler threads as free, but a crawl keeps the cores busy itself. Its time is spread over hundreds of
 * functions, and inlining them deeply costs more than it gains. Only the command does this: a library must not.
 */
export function limitInlining(): void {
  const limit = (): void =>
    process.getBuiltinModule('node:v8').setFlagsFromString('--max-inlined-bytecode-size-cumulative=400');
  setTimeout(limit, AFTER_START_MS).unref();
}
