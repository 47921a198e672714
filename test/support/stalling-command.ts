// Runs the command, and sends it a signal once a reader that takes nothing has brought the crawl to a standstill.
import { loadBundle } from '../../lib/cli/load-bundle.js';
import { watchedRun } from './standstill.js';

const [signal, least, ...args] = process.argv.slice(2);
const { context, standstill } = watchedRun();
void standstill(Number(least)).then(() => process.kill(process.pid, signal));
process.exit(await loadBundle().main(args, context));
