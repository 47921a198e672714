import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { libFile } from '../package-files.js';

const COMMAND = fileURLToPath(libFile('../bin/crawlrank.js'));

/** The real command, in a process of its own. Only its state is kept. */
export class CrawlProcess {
  isStopping = false;
  /** Resolves to its complaint if it failed, and otherwise to null. */
  readonly ended: Promise<string | null>;
  readonly #child: ChildProcess;

  constructor(args: string[]) {
    const out = mkdtempSync(join(tmpdir(), 'crawlrank-out-'));
    // In a group of its own, the crawl gets one Ctrl-C from us, and not a second from the terminal.
    const child = (this.#child = spawn(process.execPath, [COMMAND, ...args, '--out', out, '--quiet'], {
      stdio: ['ignore', 'ignore', 'pipe'],
      detached: process.platform !== 'win32',
    }));
    this.ended = Promise.all([text(child.stderr), once(child, 'close')]).then(([complaint]) => {
      rmSync(out, { recursive: true, force: true });
      if (child.exitCode === 0 || this.isStopping) return null;
      return complaint.replace(/^crawlrank: /, '').trim() || 'The crawl was killed.';
    });
  }

  stop(): void {
    if (!this.isStopping) this.#child.kill('SIGINT');
    this.isStopping = true;
  }
}
