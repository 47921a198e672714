#!/usr/bin/env node
import { createRequire } from 'node:module';

// One CommonJS file starts sooner than a hundred modules, and still runs only the code that the command needs.
const { main } = createRequire(import.meta.url)('../lib/cli/bundle/main.cjs') as typeof import('../lib/cli/main.js');

process.exitCode = await main(process.argv.slice(2));
// After a signal, a reader of stdout that has stalled must not keep the process alive.
if (process.exitCode > 128) process.exit();
