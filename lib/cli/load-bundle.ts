// The command is one CommonJS file, which starts sooner than a hundred modules, and its bytecode is made at build time.
import { readFileSync } from 'node:fs';
import { createRequire, Module } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

const filename = fileURLToPath(new URL('bundle/main.cjs', import.meta.url));
export const BYTECODE = `${filename}.bytecode`;

/** V8 compiles as usual where the bytecode is another version's. */
export function bundleScript(cachedData?: Buffer): Script {
  return new Script(Module.wrap(readFileSync(filename, 'utf8')), { filename, cachedData });
}

export function loadBundle(): typeof import('./main.js') {
  const module = { exports: {} };
  const run = bundleScript(readFileSync(BYTECODE)).runInThisContext() as (...names: unknown[]) => void;
  run(module.exports, createRequire(filename), module, filename);
  return module.exports as typeof import('./main.js');
}
