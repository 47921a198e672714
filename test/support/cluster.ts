import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { freePort } from '../../bench/site.js';

const DEBIAN = '/usr/lib/postgresql';
const USER = 'crawler';
const PASSWORD = 'open-sesame';

/** The folder with `initdb` and `pg_ctl`: Debian's newest, else one on the path. */
export function postgresFolder(): string | undefined {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
  const folders = [
    ...versions.map((version) => join(DEBIAN, version, 'bin')),
    ...(process.env.PATH ?? '').split(delimiter),
  ];
  return folders.find((folder) => existsSync(join(folder, 'initdb')) && existsSync(join(folder, 'pg_ctl')));
}

/** A database of a running server. */
export interface Database {
  /** The state URL of a schema. */
  urlOf(schema: string): string;
  query<Row extends object>(statement: string): Promise<Row[]>;
}

export function databaseAt(port: number, name: string): Database {
  const url = `postgres://${USER}:${PASSWORD}@127.0.0.1:${port}/${name}`;
  return {
    urlOf: (schema) => `${url}?schema=${schema}`,
    async query<Row extends object>(statement: string) {
      const client = new pg.Client(url);
      await client.connect();
      return client
        .query<Row>(statement)
        .then((result) => [result].flat().at(-1)!.rows)
        .finally(() => client.end());
    },
  };
}

export interface Cluster extends Database {
  port: number;
  password: string;
  /** Its own folder, which holds `data`. */
  folder: string;
  stop(mode?: 'fast' | 'immediate'): Promise<void>;
  start(): Promise<void>;
  /** The time that the server and all its processes have spent on a core. Linux only. */
  cpuSeconds(): number;
  /** Stops it and deletes its files, which also happens when this process ends. */
  remove(): Promise<void>;
}

function cpuSecondsOf(postmaster: string): number {
  const children = readFileSync(`/proc/${postmaster}/task/${postmaster}/children`, 'utf8').split(' ').filter(Boolean);
  const ticks = [postmaster, ...children]
    .filter((pid) => existsSync(`/proc/${pid}`))
    .flatMap((pid) => readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]!.split(' ').slice(11, 15));
  return ticks.reduce((sum, count) => sum + Number(count), 0) / 100;
}

/** A throwaway server on a free loopback port. `settings` are lines for its `postgresql.conf`. */
export async function startCluster(settings: string[] = []): Promise<Cluster> {
  const programs = postgresFolder();
  if (!programs) throw new Error('PostgreSQL is not installed; on Debian, run: apt-get install postgresql');
  const folder = mkdtempSync(join(tmpdir(), 'crawlrank-postgres-'));
  const data = join(folder, 'data');
  // The server refuses to run as root.
  const idOf = (flag: string): number => Number(spawnSync('id', [flag, 'nobody']).stdout);
  const account = process.getuid?.() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : undefined;
  if (account) chownSync(folder, account.uid, account.gid);
  const launch = { ...account, cwd: folder, env: { PATH: process.env.PATH, LC_ALL: 'C' } };
  const run = async (program: string, ...args: string[]): Promise<void> => {
    await promisify(execFile)(join(programs, program), ['-D', data, ...args], launch);
  };
  // Its input closes when this process ends, however that happens.
  const cleanUp = 'cat; "$0" -D data -m immediate stop; rm -rf "$PWD"';
  const janitor = spawn('sh', ['-c', cleanUp, join(programs, 'pg_ctl')], {
    ...launch,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });

  writeFileSync(join(folder, 'password'), PASSWORD);
  await run('initdb', '-U', USER, '--pwfile', 'password', '-A', 'scram-sha-256', '-E', 'UTF8', '--no-sync');
  const port = await freePort();
  const lines = [`port = ${port}`, "listen_addresses = '127.0.0.1'", "unix_socket_directories = ''", ...settings];
  writeFileSync(join(data, 'postgresql.conf'), `${lines.join('\n')}\n`, { flag: 'a' });
  const cluster: Cluster = {
    port,
    password: PASSWORD,
    folder,
    ...databaseAt(port, 'postgres'),
    stop: (mode = 'fast') => run('pg_ctl', '-m', mode, 'stop'),
    start: () => run('pg_ctl', '-l', 'log', 'start'),
    cpuSeconds: () => cpuSecondsOf(readFileSync(join(data, 'postmaster.pid'), 'utf8').split('\n')[0]!),
    async remove() {
      janitor.stdin.end();
      await once(janitor, 'exit');
    },
  };
  await cluster.start().catch(async (error: Error) => {
    await cluster.remove();
    throw error;
  });
  return cluster;
}
