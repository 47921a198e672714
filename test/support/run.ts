import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseString } from 'fast-csv';

export const ROOT = fileURLToPath(new URL('../../../', import.meta.url));
export const BIN = join(ROOT, 'dist/bin/crawlrank.js');
export const LIBRARY = new URL('../../lib/index.js', import.meta.url).href;

export function scratch(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'crawlrank-test-'));
  // A browser whose command was killed may write there for a moment longer.
  t.teardown(() => rm(folder, { recursive: true, force: true, maxRetries: 10 }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

function environment(env) {
  const inherited = Object.entries(process.env).filter(([name]) => !/_proxy$|^npm_|^NODE_EXTRA_CA_CERTS$/i.test(name));
  return { ...Object.fromEntries(inherited), ...env };
}

function runIn(cwd) {
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  return { cwd, stdout: '', stderr: '', read, rows: (name) => parseString(read(name), { headers: true }).toArray() };
}

/** Starts a program in a scratch folder. With `stdin: null` its input stays open. */
export function start(t, command, args, { stdin = '', files, cwd = scratch(t, files), env } = {}) {
  const child = spawn(command, args, { cwd, env: environment(env) });
  t.teardown(() => child.kill('SIGKILL'));
  const run = { ...runIn(cwd), child };
  child.stdout.setEncoding('utf8').on('data', (text) => (run.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (run.stderr += text));
  child.stdin.on('error', () => {});
  if (stdin !== null) child.stdin.end(stdin);
  run.done = once(child, 'close').then(([status]) => Object.assign(run, { status }));
  return run;
}

export const startCli = (t, args, options) => start(t, process.execPath, [BIN, ...args], options);

const STALLING = fileURLToPath(new URL('stalling-command.js', import.meta.url));

/** Starts the command with a stdout that nobody reads. It gets the signal when, after `least` requests, that has stopped the crawl. */
export function startStalling(t, args, signal, least) {
  const run = start(t, process.execPath, [STALLING, signal, least, ...args]);
  run.child.stdout.pause();
  return run;
}

const HOST = fileURLToPath(new URL('command-host.js', import.meta.url));
const HOST_WAIT_MS = 1000;
const idleHosts = [];
let [hostCount, lastTakenAt] = [0, 0];

function setIdle(host, isIdle) {
  for (const handle of [host, host.channel, host.stdout, host.stderr]) handle[isIdle ? 'unref' : 'ref']();
  if (isIdle) idleHosts.push(host);
}

/** Waits a little for a warm one. It cannot wait for good, since some commands end only beside others. */
async function takeHost() {
  for (const since = performance.now(); idleHosts.length === 0 && hostCount >= 2; await setTimeout(20))
    if (performance.now() - Math.max(since, lastTakenAt) > HOST_WAIT_MS) break;
  lastTakenAt = performance.now();
  if (idleHosts.length > 0) return idleHosts.pop();
  hostCount++;
  return fork(HOST, { env: environment(), execArgv: [], silent: true });
}

/** Runs the command to its end, in a process that may have run others. Use `startCli` where the process is the point. `speed` is that of the frontier's clock. */
export async function cli(t, args, { stdin = '', files, cwd = scratch(t, files), env, speed } = {}) {
  // The form of the log, which a config file may set too, holds for a process.
  if (env || typeof stdin !== 'string' || args.some((arg) => /^--(?:log|config)/.test(arg)))
    return startCli(t, args, { stdin, cwd, env }).done;
  const host = await takeHost();
  const run = runIn(cwd);
  setIdle(host, false);
  t.teardown(() => run.status === undefined && host.kill('SIGKILL'));
  await new Promise((resolve) => {
    host.on('close', (status) => resolve((run.status = status)));
    for (const name of ['stdout', 'stderr'])
      host[name].setEncoding('utf8').on('data', (text) => {
        run[name] += text;
        const [, stderr, status] = (run.stdout.endsWith('\0') && /^([^]*)\0(\d+)\0$/.exec(run.stderr)) || [];
        if (status === undefined) return;
        Object.assign(run, { stdout: run.stdout.slice(0, -1), stderr, status: Number(status) });
        for (const emitter of [host.removeAllListeners('close').stdout, host.stderr])
          emitter.removeAllListeners('data');
        setIdle(host, true);
        resolve();
      });
    host.send({ args, cwd, stdin, speed });
  });
  return run;
}

/** The pages of a crawl, by path. */
export async function crawled(seeds, options, context = {}) {
  // Files that only run commands need not load the library.
  const { crawlWithin } = await import('../../lib/crawl/crawl.js');
  const pages = await crawlWithin(seeds, { threads: 1, ...options }, context).toArray();
  return Object.fromEntries(pages.map((page) => [page.url.slice(page.url.indexOf('/', 8)), page]));
}

export const ending = ({ outcome, status, reason }) => [outcome, status, reason];

/** Options that gather the warnings in `warnings`. */
export function listening(options = {}) {
  const warnings = [];
  return { ...options, warnings, onWarning: (message) => warnings.push(message) };
}

/** For a script that `--require` loads: a parser's deadline then passes five times as fast. */
export const FAST_DEADLINES = `{
  const [every, usage] = [setInterval, process.cpuUsage];
  globalThis.setInterval = (tick, ms) => every(tick, ms / 5);
  process.cpuUsage = () => ({ user: 5 * usage().user, system: 5 * usage().system });
}`;
