import { InputError } from '../core/input-error.js';

export function isDatabaseUrl(state: string): boolean {
  return /^\s*postgres(?:ql)?:\/\//i.test(state);
}

/** A state as it may be printed. A password is left out, also where it was not escaped and the URL is malformed. */
export function shownState(state: string): string {
  if (!isDatabaseUrl(state)) return state;
  return state
    .trim()
    .replace(/([?&])\w*password=[^&]*&?/gi, '$1')
    .replace(/[?&]$/, '')
    .replace(/^(\w+:\/\/[^:/]*):.*@/s, '$1@');
}

export function refusal({ name }: { name: string }, cause: string): InputError {
  return new InputError(`${name}: ${cause}`);
}
