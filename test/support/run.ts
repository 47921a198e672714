import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseString } from 'fast-csv';
import { crawl } from '../../lib/index.js';

export const ROOT = fileURLToPath(new URL('../../../', import.meta.url));
export const BIN = join(ROOT, 'dist/bin/crawlrank.js');
export const LIBRARY = new URL('../../lib/index.js', import.meta.url).href;

export function scratch(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'crawlrank-test-'));
  t.teardown(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Starts a program in a scratch folder. With `stdin: null` its input stays open. */
export function start(t, command, args, { stdin = '', files, cwd = scratch(t, files), env } = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/_proxy$|^npm_|^NODE_EXTRA_CA_CERTS$/i.test(name));
  const child = spawn(command, args, { cwd, env: { ...Object.fromEntries(inherited), ...env } });
  t.teardown(() => child.kill('SIGKILL'));
  const run = {
    child,
    cwd,
    stdout: '',
    stderr: '',
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
    rows: (name) => parseString(run.read(name), { headers: true }).toArray(),
  };
  child.stdout.setEncoding('utf8').on('data', (text) => (run.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (run.stderr += text));
  child.stdin.on('error', () => {});
  if (stdin !== null) child.stdin.end(stdin);
  run.done = once(child, 'close').then(([status]) => Object.assign(run, { status }));
  return run;
}

export const startCli = (t, args, options) => start(t, process.execPath, [BIN, ...args], options);
export const cli = (t, args, options) => startCli(t, args, options).done;

/** The pages of a crawl, by path. */
export async function crawled(seeds, options) {
  const pages = await crawl(seeds, { threads: 1, ...options }).toArray();
  return Object.fromEntries(pages.map((page) => [page.url.slice(page.url.indexOf('/', 8)), page]));
}

export const ending = ({ outcome, status, reason }) => [outcome, status, reason];

/** Options that gather the warnings in `warnings`. */
export function listening(options = {}) {
  const warnings = [];
  return { ...options, warnings, onWarning: (message) => warnings.push(message) };
}
