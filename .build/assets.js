// Builds what tsc does not: the two bundles, the scripts for browsers and the scanner.
import { writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import asc from 'assemblyscript/asc';
import { build } from 'esbuild';
import { BYTECODE, bundleScript } from '../dist/lib/cli/load-bundle.js';

const common = { bundle: true, logLevel: 'warning' };
const forNode = { ...common, platform: 'node', target: 'node20.19', packages: 'external' };

async function buildScanner() {
  const flags = '-o dist/lib/extract/scanner.wasm -O3 --runtime stub --enable simd --initialMemory 0 --use abort=';
  const { error } = await asc.main(['lib/extract/fast-path/wasm/main.ts', ...flags.split(' ')], {
    stderr: process.stderr,
  });
  if (error) throw error;
}

await Promise.all([
  build({
    ...forNode,
    entryPoints: ['lib/cli/main.ts'],
    outfile: 'dist/lib/cli/bundle/main.cjs',
    format: 'cjs',
    // Each start scans all of it. Names stay, for stack traces. A letter beyond ASCII in a pattern would double its size in memory.
    minifyWhitespace: true,
    lineLimit: 200,
    supported: { 'dynamic-import': false },
    banner: { js: `'use strict';\nconst importMetaUrl = require('node:url').pathToFileURL(__filename).href;` },
    define: { 'import.meta.url': 'importMetaUrl' },
  }),
  build({
    ...forNode,
    entryPoints: ['lib/extract/worker.ts'],
    outfile: 'dist/lib/extract/bundle/worker.js',
    format: 'esm',
  }),
  build({
    ...common,
    entryPoints: ['lib/products/ui/page/main.ts', 'lib/products/ui/page/style.css'].map((path) => ({
      in: path,
      out: 'page',
    })),
    outdir: 'dist/lib/products/ui',
    target: 'es2022',
    minify: true,
  }),
  build({
    ...common,
    entryPoints: ['lib/fetch/render/page/prepare.ts', 'lib/fetch/render/page/read.ts'],
    outdir: 'dist/lib/fetch/render/page',
    globalName: 'inPage',
    target: 'es2022',
    minify: true,
  }),
  buildScanner(),
]);

// Every function is compiled now. The flag has to be as usual again when the bytecode is made, or V8 would refuse that.
setFlagsFromString('--no-lazy');
const script = bundleScript();
setFlagsFromString('--lazy');
writeFileSync(BYTECODE, script.createCachedData());
