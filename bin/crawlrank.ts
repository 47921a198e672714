#!/usr/bin/env node
import { main } from '../lib/cli/main.js';

process.exitCode = await main(process.argv.slice(2));
// After a signal, a reader of stdout that has stalled must not keep the process alive.
if (process.exitCode > 128) process.exit();
