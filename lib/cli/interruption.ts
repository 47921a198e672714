import { constants } from 'node:os';
import { explained } from '../core/files/file-errors.js';
import type { InputError } from '../core/input-error.js';
import type { Terminal } from './terminal.js';

export function isClosedPipe(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === 'EPIPE';
}

/** Watches for what ends a crawl early: Ctrl-C, a request to terminate, or a stdout that takes no more. */
export class Interruption {
  /** The exit status that a signal calls for. */
  exitStatus: number | undefined;
  isStdoutClosed = false;
  stdoutError: InputError | undefined;
  readonly #stopper = new AbortController();
  readonly signal: AbortSignal = this.#stopper.signal;

  constructor(terminal: Terminal, notice = 'Stopping, and writing the results so far.') {
    let firstAt = Infinity;
    const onSignal = (name: 'SIGINT' | 'SIGTERM'): void => {
      const status = 128 + constants.signals[name];
      // npm and npx pass on the Ctrl-C that the terminal has sent us already.
      const echoMs = process.env.npm_execpath ? 50 : 0;
      if (performance.now() - firstAt >= echoMs) process.exit(status);
      if (this.exitStatus) return;
      firstAt = performance.now();
      this.exitStatus = status;
      terminal.say(`${notice} Ctrl-C again leaves at once.`);
      this.#stopper.abort();
    };
    process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
    process.stdout.on('error', (error) => {
      if (isClosedPipe(error)) this.isStdoutClosed = true;
      else this.stdoutError = explained(error, 'cannot write to stdout') as InputError;
      this.#stopper.abort();
    });
  }

  stop(): void {
    this.#stopper.abort();
  }
}
