import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { freePort, type Site } from './site.js';

export const FOLDER = process.env.CRAWLRANK_BENCH_DIR ?? join(homedir(), '.cache', 'crawlrank-bench');
const ROOT = join(FOLDER, 'root');

export const CORPORA = {
  jdk: 'usr/share/doc/openjdk-17-doc/api',
  postgresql: 'usr/share/doc/postgresql-doc-15/html',
  sqlite: 'usr/share/doc/sqlite3',
  python: 'usr/share/doc/python3.11/html',
};

/** The path of an unpacked file. The packages are fetched on first use, and again if a corpus is missing. */
export function unpacked(path: string): string {
  const needed = [join(FOLDER, 'unpacked'), ...Object.values(CORPORA).map((corpus) => join(ROOT, corpus))];
  if (!needed.every((file) => existsSync(file))) {
    console.error(`Unpacking Debian packages into ${FOLDER}`);
    const script = fileURLToPath(new URL('../../bench/unpack.sh', import.meta.url));
    execFileSync('bash', [script, FOLDER], { stdio: ['ignore', 2, 2] });
  }
  return join(ROOT, path);
}

/** The environment in which the unpacked programs find their libraries. */
export function debianEnv(): NodeJS.ProcessEnv {
  const lib = unpacked('usr/lib');
  const folders = [lib, ...readdirSync(lib).map((name) => join(lib, name))];
  return { ...process.env, LD_LIBRARY_PATH: folders.join(':') };
}

export function htmlFiles(corpus: keyof typeof CORPORA): { path: string; read(): Buffer }[] {
  const folder = unpacked(CORPORA[corpus]);
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.html'));
  return paths.sort().map((path) => ({ path, read: () => readFileSync(join(folder, path)) }));
}

export interface Corpus extends Site {
  /** The file of its certificate, if it has one. */
  certificate: string;
  /** The HTML files that were served whole since the last call, by the server's own log. */
  takeServedPages(protocol?: string): Promise<Set<string>>;
}

export type Transport = 'http' | 'https' | 'https and http2';

/** Compressed once and kept, since compressing at each request would make the server the slowest part. */
function prepareHttps(corpus: keyof typeof CORPORA, scratch: string): string {
  for (const file of htmlFiles(corpus)) {
    const path = join(unpacked(CORPORA[corpus]), `${file.path}.gz`);
    if (!existsSync(path)) writeFileSync(path, gzipSync(file.read()));
  }
  return certified(scratch);
}

/** Makes a certificate in the folder. Returns the lines by which nginx serves with it, and serves files that were gzipped beforehand. */
export function certified(scratch: string): string {
  const request =
    'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', request.split(' '), { cwd: scratch, stdio: 'ignore' });
  return `gzip_static on; ssl_protocols TLSv1.3; ssl_certificate ${scratch}/cert; ssl_certificate_key ${scratch}/key;`;
}

/** The corpus at the root, or under several folders with a front page that links to each. */
function places(corpus: keyof typeof CORPORA, scratch: string, copies: number): string {
  const folder = unpacked(CORPORA[corpus]);
  if (copies === 1) return `root ${folder}/;`;
  const names = Array.from({ length: copies }, (_, copy) => `/copy${copy}/`);
  mkdirSync(join(scratch, 'front'), { recursive: true });
  writeFileSync(
    join(scratch, 'front/index.html'),
    names.map((name) => `<a href="${name}index.html">${name}</a>`).join(''),
  );
  return `root ${scratch}/front/; ${names.map((name) => `location ${name} { alias ${folder}/; }`).join(' ')}`;
}

/** `server` are the lines of its one server. */
export async function startNginx(
  scratch: string,
  port: number,
  server: string,
): Promise<{ stop: () => void; takeLog(): Promise<string> }> {
  const log = join(scratch, 'access.log');
  const temporaryPaths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (use) => `${use}_temp_path ${scratch};`,
  );
  const config = `daemon off; master_process off; pid ${scratch}/nginx.pid;
    events { worker_connections 4096; }
    http {
      types { text/html html; } default_type application/octet-stream; ${temporaryPaths.join(' ')}
      log_format pages '$status $request_completion $server_protocol $uri'; access_log ${log} pages buffer=64k flush=100ms;
      sendfile on; tcp_nopush on; keepalive_requests 1000000;
      server { ${server} }
    }`;
  writeFileSync(join(scratch, 'nginx.conf'), config);
  const args = ['-p', scratch, '-e', join(scratch, 'error.log'), '-c', join(scratch, 'nginx.conf')];
  const nginx = spawn(unpacked('usr/sbin/nginx'), args, { env: debianEnv(), stdio: ['ignore', 2, 2] });
  for (let isUp = false; !isUp; await setTimeout(50)) {
    if (nginx.exitCode !== null) throw new Error('nginx did not start');
    const socket = connect(port, '127.0.0.1');
    isUp = await once(socket, 'connect').then(Boolean, () => false);
    socket.destroy();
  }
  return {
    stop: () => nginx.kill(),
    async takeLog() {
      await setTimeout(300);
      const text = readFileSync(log, 'utf8');
      writeFileSync(log, '');
      return text;
    },
  };
}

export async function serveCorpus(
  corpus: keyof typeof CORPORA,
  scratch: string,
  transport: Transport = 'http',
  copies = 1,
): Promise<Corpus> {
  const listening = { http: '', https: 'ssl', 'https and http2': 'ssl http2' }[transport];
  const port = await freePort();
  const server = `listen 127.0.0.1:${port} ${listening}; ${listening && prepareHttps(corpus, scratch)} ${places(corpus, scratch, copies)}`;
  const nginx = await startNginx(scratch, port, server);
  return {
    seed: `${listening ? 'https' : 'http'}://127.0.0.1:${port}/index.html`,
    certificate: join(scratch, 'cert'),
    flags: ['--host-concurrency', '16'],
    stop: nginx.stop,
    takeServedPages: async (protocol = '\\S+') =>
      new Set((await nginx.takeLog()).match(new RegExp(`(?<=^200 OK ${protocol} ).*\\.html$`, 'gm'))),
  };
}
