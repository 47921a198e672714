// Crawls a small generated web on loopback. Further arguments go to the command.
import { spawnSync } from 'node:child_process';
import { DEFAULT_WEB } from '../lib/products/bench/generated-web.js';
import { startGeneratedWeb } from '../lib/products/bench/start-web.js';
import { CRAWLRANK } from './measure.js';

const site = await startGeneratedWeb({ ...DEFAULT_WEB, pages: 3000, minLatencyMs: 10, maxLatencyMs: 90, errors: 0.02 });
const args = [site.seed, ...site.flags, '--max-pages', '2500', '--out', 'results', ...process.argv.slice(2)];
console.error(`$ crawlrank ${args.join(' ')}\n`);
process.on('SIGINT', () => {});
process.exitCode = spawnSync(process.execPath, [CRAWLRANK, ...args], { stdio: 'inherit' }).status ?? 1;
site.stop();
