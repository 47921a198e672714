import { inspect } from 'node:util';
import { withoutControls, withoutPasswords } from '../core/printable.js';

export type Level = 'info' | 'warn' | 'error';
export type Fields = { event: string } & Record<string, unknown>;

/** The real way to stderr, while the log is JSON. There is one stderr, so this holds for the process. */
let write: ((text: string) => void) | undefined;
let isChosen = false;

export const isLogJson = (): boolean => write !== undefined;

/** The first choice holds, so a flag wins over the config file. */
export function chooseLogFormat(format: unknown): void {
  if (isChosen || typeof format !== 'string') return;
  isChosen = true;
  if (format.trim().toLowerCase() !== 'json') return;
  write = process.stderr.write.bind(process.stderr);
  // Node's warnings, the threads and some dependencies write to stderr by themselves.
  process.stderr.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    logJson('warn', Buffer.from(chunk).toString().split('\n'));
    const written = rest.at(-1);
    if (typeof written === 'function') process.nextTick(written);
    return true;
  };
  process.on('uncaughtException', (error: unknown) => {
    const message = error instanceof Error ? error.message : String(error);
    logJson('error', message.split('\n'), { event: 'crash', stack: inspect(error) });
    process.exit(1);
  });
}

function printable(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? withoutPasswords(value).split('\n').map(withoutControls).join('\n') : value;
}

/** Writes one object for lines that belong together. */
export function logJson(level: Level, lines: readonly string[], fields?: Fields): void {
  const message = lines.filter(Boolean).join('\n');
  if (message || fields) write!(`${JSON.stringify({ time: new Date(), level, message, ...fields }, printable)}\n`);
}
