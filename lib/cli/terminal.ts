import { requireNow } from '../package-files.js';
import { withoutControls, withoutPasswords } from '../printable.js';

const LIVE_INTERVAL_MS = 100;
const PLAIN_INTERVAL_MS = 10_000;
const FIRST_STEP_MS = 1000;

type LiveLine = ReturnType<typeof import('log-update').createLogUpdate>;

const isLiveTerminal = (): boolean => process.stderr.isTTY && process.env.TERM !== 'dumb';

function liveLine(): LiveLine {
  // Hiding the cursor would install signal handlers that end the process before the results are written.
  return (requireNow('log-update') as typeof import('log-update')).createLogUpdate(process.stderr, {
    showCursor: true,
  });
}

/** Everything that goes to stderr. Lines lose their passwords and control characters here, and never tear the live progress. */
export class Terminal {
  readonly #isQuiet: boolean;
  #live: LiveLine | undefined;
  #stepDueAt: number | undefined;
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
  showProgress(line: (isLive: boolean) => string): void {
    if (this.#isQuiet) return;
    const isLive = isLiveTerminal();
    if (isLive) this.#live = liveLine();
    const show = (): void => (this.#live ? this.#live(line(true)) : this.say(line(false)));
    this.#timer = setInterval(show, isLive ? LIVE_INTERVAL_MS : PLAIN_INTERVAL_MS).unref();
  }

  /** The same for work that leaves no turn to a timer. Work that is soon over shows nothing. */
  showStep(text: string): void {
    const now = performance.now();
    const isLive = isLiveTerminal();
    this.#stepDueAt ??= now + (isLive ? FIRST_STEP_MS : PLAIN_INTERVAL_MS);
    if (this.#isQuiet || now < this.#stepDueAt) return;
    this.#stepDueAt = now + (isLive ? LIVE_INTERVAL_MS : PLAIN_INTERVAL_MS);
    if (isLive) (this.#live ??= liveLine())(text);
    else this.say(text);
  }

  endProgress(): void {
    clearInterval(this.#timer);
    this.#live?.clear();
    this.#live?.done();
    this.#live = this.#stepDueAt = undefined;
  }

  #write(lines: string[]): void {
    this.#live?.clear();
    process.stderr.write(lines.map((line) => `${withoutControls(withoutPasswords(line))}\n`).join(''));
  }
}
