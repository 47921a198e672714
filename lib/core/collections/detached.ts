/** A copy of a substring. V8 would otherwise keep the whole of the string that it was cut from. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}
