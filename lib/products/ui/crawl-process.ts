import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { libFile } from '../../core/files/package-files.js';
import { ARGUMENTS_VARIABLE } from './protocol.js';

const COMMAND = fileURLToPath(libFile('../bin/crawlrank.js'));

/** What is not JSON comes from Node itself, as when it runs out of memory. */
function logLineOf(line: string): { level: string; message: string } {
  try {
    return JSON.parse(line) as { level: string; message: string };
  } catch {
    return { level: 'error', message: line };
  }
}

/** The real command, in a process of its own. Only its state is kept. */
export class CrawlProcess {
  isStopping = false;
  /** Resolves to its complaint if it failed, and otherwise to null. */
  readonly ended: Promise<string | null>;
  readonly #child: ChildProcess;

  constructor(args: string[], onWarning: (message: string) => void) {
    const out = mkdtempSync(join(tmpdir(), 'crawlrank-out-'));
    // In a group of its own, the crawl gets one Ctrl-C from us, and not a second from the terminal.
    const child = (this.#child = spawn(process.execPath, [COMMAND], {
      // Any user can read a command line, and a seed may hold a password.
      env: { ...process.env, [ARGUMENTS_VARIABLE]: JSON.stringify([...args, '--out', out, '--log', 'json']) },
      stdio: ['ignore', 'ignore', 'pipe'],
      detached: process.platform !== 'win32',
    }));
    const complaints: string[] = [];
    createInterface(child.stderr).on('line', (line) => {
      const { level, message } = logLineOf(line);
      if (level === 'warn') onWarning(message);
      if (level === 'error') complaints.push(message);
    });
    this.ended = once(child, 'close').then(() => {
      rmSync(out, { recursive: true, force: true });
      if (child.exitCode === 0 || this.isStopping) return null;
      return complaints.join('\n') || 'The crawl was killed.';
    });
  }

  stop(): void {
    if (!this.isStopping) this.#child.kill('SIGINT');
    this.isStopping = true;
  }
}
