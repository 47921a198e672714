// Runs ava with its arguments, beside one PostgreSQL server for all files. Making one for each would take a minute.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { postgresFolder, startCluster } from './support/cluster.js';

const SETTINGS = ['fsync = off', 'full_page_writes = off', 'autovacuum = off', 'max_connections = 300'];
const cluster = postgresFolder() ? await startCluster(SETTINGS) : undefined;
const ava = fileURLToPath(new URL('cli.mjs', import.meta.resolve('ava')));
// Node would parse those certificates at every start.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, TEST_POSTGRES_PORT: String(cluster?.port ?? '') };
const [status] = await once(
  spawn(process.execPath, [ava, ...process.argv.slice(2)], { env, stdio: 'inherit' }),
  'exit',
);
await cluster?.remove();
process.exitCode = status ?? 1;
