#!/usr/bin/env node
import { loadBundle } from '../lib/cli/load-bundle.js';

process.exitCode = await loadBundle().main(process.argv.slice(2));
// After a signal, a reader of stdout that has stalled must not keep the process alive.
if (process.exitCode > 128) process.exit();
