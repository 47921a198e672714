import { slices } from '../core/collections/lists.js';
import { requireNow } from '../core/files/package-files.js';
import { withoutControls, withoutPasswords } from '../core/printable.js';
import { type Fields, isLogJson, type Level, logJson } from './json-log.js';

const LIVE_INTERVAL_MS = 100;
const PLAIN_INTERVAL_MS = 10_000;
const FIRST_STEP_MS = 1000;
const WARNINGS_KEPT = 20;

type LiveLine = ReturnType<typeof import('log-update').createLogUpdate>;

const PREFIXES: Record<Level, string> = { info: '', warn: 'crawlrank: warning: ', error: 'crawlrank: ' };

const isLiveTerminal = (): boolean => process.stderr.isTTY && process.env.TERM !== 'dumb' && !isLogJson();

function liveLine(): LiveLine {
  // Hiding the cursor would install signal handlers that end the process before the results are written.
  return (requireNow('log-update') as typeof import('log-update')).createLogUpdate(process.stderr, {
    showCursor: true,
  });
}

/** Everything that goes to stderr. Lines lose their passwords and control characters here, and never tear the live progress. */
export class Terminal {
  /** Hears of each new warning. */
  onWarning: (() => void) | undefined;
  readonly #isQuiet: boolean;
  readonly #warned = new Set<string>();
  #live: LiveLine | undefined;
  #stepDueAt: number | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(isQuiet = false) {
    this.#isQuiet = isQuiet;
  }

  say(...lines: string[]): void {
    if (!this.#isQuiet) this.#write('info', lines);
  }

  /** The same, with the figures that a JSON log gives as fields. */
  report(fields: Fields, ...lines: string[]): void {
    if (!this.#isQuiet) this.#write('info', lines, fields);
  }

  /** Says each message once. */
  warn(message: string): void {
    if (this.#warned.has(message)) return;
    if (!this.#isQuiet) this.#write('warn', [message]);
    this.#warned.add(message);
    if (this.#warned.size <= WARNINGS_KEPT) this.onWarning?.();
  }

  /** The first few so far, as they were printed. */
  get warnings(): string[] {
    const [first = []] = slices(this.#warned, WARNINGS_KEPT);
    return first.map((message) => withoutControls(withoutPasswords(message)));
  }

  /** For a new round, whose warnings are news again. */
  forgetWarnings(): void {
    this.#warned.clear();
  }

  error(message: string, ...details: string[]): void {
    this.#write('error', [message, ...details]);
  }

  /** Redraws a line on a terminal. Elsewhere, prints it now and then. */
  showProgress(progress: (isLive: boolean) => { line: string; fields: Fields }): void {
    if (this.#isQuiet) return;
    const isLive = isLiveTerminal();
    if (isLive) this.#live = liveLine();
    const show = (): void => {
      const { line, fields } = progress(this.#live !== undefined);
      if (this.#live) this.#live(line);
      else this.report(fields, line);
    };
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
    else this.report({ event: 'step' }, text);
  }

  endProgress(): void {
    clearInterval(this.#timer);
    this.#live?.clear();
    this.#live?.done();
    this.#live = this.#stepDueAt = undefined;
  }

  #write(level: Level, lines: string[], fields?: Fields): void {
    if (isLogJson()) return logJson(level, lines, fields);
    this.#live?.clear();
    process.stderr.write(
      lines
        .map((line, at) => `${at === 0 ? PREFIXES[level] : ''}${withoutControls(withoutPasswords(line))}\n`)
        .join(''),
    );
  }
}
