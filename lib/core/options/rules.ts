import { InputError } from '../input-error.js';
import { parseDuration, parseNumber, parseSize } from './units.js';

/** What an option may hold, and how a flag and a state write it. */
export interface Rule<T = unknown> {
  expected: string;
  accepts: (value: unknown) => value is T;
  /** A refused value may hold a password, and is not repeated in the message. */
  isSecret?: boolean;
  /** Stands for the value in the help. A switch has none. */
  placeholder?: string;
  /** Turns a flag's text into the value, and back. */
  read?(text: string): unknown;
  show?(value: T): string;
  /** Replaces `expected` for a flag that is written otherwise than the library's option. */
  expectedText?: string;
  isRepeatable?: boolean;
  /** A form in JSON that is equal for equal values, and the value for such a form. */
  store?(value: T | undefined): string[];
  restore?(stored: string[]): T;
}

/** The values of an option that takes one or several. */
export function listOf<T>(value: T | readonly T[] | undefined): T[] {
  return value === undefined ? [] : ([value].flat() as T[]);
}

export function valueWhere<T>(expected: string, holds: (value: unknown) => boolean, more?: Partial<Rule<T>>): Rule<T> {
  return { expected, accepts: (value): value is T => holds(value), ...more };
}

export function numberWhere(
  expected: string,
  holds: (value: number) => boolean,
  more?: Partial<Rule<number>>,
): Rule<number> {
  const syntax = { placeholder: 'x', read: parseNumber, ...more };
  return valueWhere(expected, (value) => typeof value === 'number' && holds(value), syntax);
}

export function textWhere(placeholder: string, expected: string, holds: (value: string) => boolean): Rule<string> {
  return valueWhere(expected, (value) => typeof value === 'string' && holds(value), { placeholder });
}

export function wholeNumber(least: number, most = Infinity): Rule<number> {
  const expected = most === Infinity ? `a whole number, ${least} or more` : `a whole number from ${least} to ${most}`;
  const holds = (value: number): boolean => value === Math.floor(value) && value >= least && value <= most;
  return numberWhere(expected, holds, { placeholder: 'n' });
}

export function duration(holds = (ms: number) => ms >= 0, expected = 'milliseconds, 0 or more'): Rule<number> {
  return numberWhere(expected, holds, {
    placeholder: 'time',
    read: parseDuration,
    show: (ms) => (ms % 1000 > 0 || ms === 0 ? `${ms}ms` : ms % 60_000 > 0 ? `${ms / 1000}s` : `${ms / 60_000}m`),
    expectedText: 'a number with a unit, such as 250ms, 30s, 5m, 2h or 7d',
  });
}

export function size(mostMb: number): Rule<number> {
  return {
    ...wholeNumber(1, mostMb * 2 ** 20),
    placeholder: 'size',
    read: parseSize,
    show: (bytes) => (bytes % 2 ** 20 > 0 ? `${bytes}b` : `${bytes / 2 ** 20}MB`),
    expectedText: mostMb > 1024 ? 'a size, such as 512MB or 2GB' : `a size up to ${mostMb}MB, such as 512KB or 10MB`,
  };
}

export function oneOf<const Word extends string>(...words: Word[]): Rule<Word> {
  return valueWhere(`${words.slice(0, -1).join(', ')} or ${words.at(-1)}`, (value) => words.includes(value as Word), {
    placeholder: 'kind',
    read: (text) => text.trim().toLowerCase(),
  });
}

export function oneOrMore<T>({ expected, accepts, placeholder, isSecret }: Rule<T>): Rule<T | readonly T[]> {
  const holds = (value: unknown): boolean => listOf(value).every((item) => accepts(item));
  return valueWhere(expected, holds, { placeholder, isSecret, isRepeatable: true });
}

/** A flag writes it with commas. */
export function listFrom<const Word extends string>(...words: Word[]): Rule<readonly Word[]> {
  const { expected, accepts } = oneOrMore(oneOf(...words));
  const read = (text: string): unknown => text.toLowerCase().match(/[^\s,]+/g);
  return valueWhere(expected, accepts, { placeholder: 'list', read, isRepeatable: true });
}

export function path(placeholder: string): Rule<string> {
  return textWhere(placeholder, 'a path', (text) => text !== '' && !text.includes('\0'));
}

export function callback<T>(): Rule<T> {
  return valueWhere('a function', (value) => typeof value === 'function');
}

export function secret<T>(rule: Rule<T>): Rule<T> {
  return { ...rule, isSecret: true };
}

export const SWITCH = valueWhere<boolean>('true or false', (value) => typeof value === 'boolean');

function isPattern(value: unknown): boolean {
  try {
    return value instanceof RegExp || (typeof value === 'string' && Boolean(new RegExp(value)));
  } catch {
    return false;
  }
}

export const PATTERNS: Rule<string | RegExp | readonly (string | RegExp)[]> = {
  ...oneOrMore(
    valueWhere<string | RegExp>('a regular expression, such as \\.pdf$', isPattern, { placeholder: 'regex' }),
  ),
  store: (patterns) => [...new Set(listOf(patterns).map((pattern) => String(new RegExp(pattern))))].sort(),
  restore: (texts) => texts.map((text) => new RegExp(text.slice(1, text.lastIndexOf('/')), text.split('/').at(-1))),
};

export function badValue(
  name: string,
  { expected, isSecret }: Pick<Rule, 'expected' | 'isSecret'>,
  shown: string,
): InputError {
  return new InputError(`${name}: expected ${expected}${isSecret ? '' : `; got ${shown}`}`);
}
