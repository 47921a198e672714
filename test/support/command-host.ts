// Runs one command after another, which spares each the start of Node and the compiling of the bundle.
import os from 'node:os';
import { Readable } from 'node:stream';
import { fastClock } from './clock.js';
import { loadBundle } from '../../lib/cli/load-bundle.js';

// The other cores are busy with other tests, and each parser thread loads its libraries anew.
os.availableParallelism = () => 1;

const { main } = loadBundle();

process.on('disconnect', () => process.exit());
process.on('message', (command) => void run(command));

async function run({ args, cwd, stdin, speed }) {
  process.chdir(cwd);
  Object.defineProperty(process, 'stdin', {
    value: Readable.from([Buffer.from(stdin)], { objectMode: false }),
    configurable: true,
  });
  const status = await main(args, speed && { clock: fastClock(speed) });
  process.removeAllListeners('SIGINT').removeAllListeners('SIGTERM');
  process.stdout.removeAllListeners('error').write('\0');
  process.stderr.removeAllListeners('error').write(`\0${status}\0`);
}
