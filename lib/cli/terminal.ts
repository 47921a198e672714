import { withoutControls, withoutPasswords } from '../printable.js';

const LIVE_INTERVAL_MS = 100;
const PLAIN_INTERVAL_MS = 10_000;

/** Everything that goes to stderr. Lines lose their passwords and control characters here, and never tear the live progress. */
export class Terminal {
  readonly #isQuiet: boolean;
  #live: { clear(): void; done(): void } | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(isQuiet = false) {
    this.#isQuiet = isQuiet;
  }

  say(...lines: string[]): void {
    if (!this.#isQuiet) this.#write(lines);
  }

  warn(message: string): void {
    this.say(`crawlrank: warning: ${message}`);
  }

  error(message: string, ...details: string[]): void {
    this.#write([`crawlrank: ${message}`, ...details]);
  }

  /** Redraws a line on a terminal. Elsewhere, prints it now and then. */
  async showProgress(line: (isLive: boolean) => string): Promise<void> {
    if (this.#isQuiet) return;
    if (!process.stderr.isTTY || process.env.TERM === 'dumb') {
      this.#timer = setInterval(() => this.say(line(false)), PLAIN_INTERVAL_MS).unref();
      return;
    }
    const { createLogUpdate } = await import('log-update');
    // Hiding the cursor would install signal handlers that end the process before the results are written.
    const live = createLogUpdate(process.stderr, { showCursor: true });
    this.#live = live;
    this.#timer = setInterval(() => live(line(true)), LIVE_INTERVAL_MS).unref();
  }

  endProgress(): void {
    clearInterval(this.#timer);
    this.#live?.clear();
    this.#live?.done();
    this.#live = undefined;
  }

  #write(lines: string[]): void {
    this.#live?.clear();
    process.stderr.write(lines.map((line) => `${withoutControls(withoutPasswords(line))}\n`).join(''));
  }
}
