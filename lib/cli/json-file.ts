import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { requireNow } from '../core/files/package-files.js';
import { InputError } from '../core/input-error.js';

const MAX_BYTES = 2 ** 20;

/** Reads a JSON object that a person wrote. */
export async function readJsonObject(path: string): Promise<Record<string, unknown>> {
  const bytes = await buffer(createReadStream(path, { end: MAX_BYTES }));
  if (bytes.length > MAX_BYTES) throw new InputError('larger than the limit of 1MB');
  const text = new TextDecoder().decode(bytes);
  if (/[\0\ufffd]/.test(text)) throw new InputError('not UTF-8 text; save the file as UTF-8');
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new InputError(describeFault(text));
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new InputError('expected a JSON object, such as {"maxPages": 100}');
  }
  return value as Record<string, unknown>;
}

/** Whether the text could be the start of valid JSON. */
function isValidSoFar(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch (error) {
    const { message } = error as Error;
    return message.startsWith('Unexpected end') || Number(/at position (\d+)/.exec(message)?.[1]) >= text.length;
  }
}

/**
 * Searches for the longest start that has no fault. V8, and so parse-json, gives no position for an unexpected token,
 * and quotes the text around it, which may be a password.
 */
function describeFault(text: string): string {
  let good = 0;
  for (let bad = text.length + 1; bad - good > 1; ) {
    const middle = (good + bad) >> 1;
    if (isValidSoFar(text.slice(0, middle))) good = middle;
    else bad = middle;
  }
  const lines = text.slice(0, good).split(/\r\n?|\n/);
  const found = good === text.length ? 'the file ends too early' : `unexpected ${JSON.stringify(text[good])}`;
  const hint = text[good - 1] === '\\' ? '; write a backslash twice' : '';
  return `line ${lines.length}, column ${lines.at(-1)!.length + 1}: not valid JSON: ${found}${hint}`;
}

/** The known word that a misspelt one most likely means, whatever the letter case. */
export function nearest(word: string, known: readonly string[]): string {
  const { closest } = requireNow('fastest-levenshtein') as typeof import('fastest-levenshtein');
  const lower = known.map((other) => other.toLowerCase());
  return known[lower.indexOf(closest(word.slice(0, 64).toLowerCase(), lower))]!;
}
