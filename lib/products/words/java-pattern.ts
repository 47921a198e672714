import { InputError } from '../../core/input-error.js';

const TOKEN = /\\[pPx]\{[^}]{0,64}\}|\\k<\w+>|\\[^]|\(\?<?[^]|\{\d+(?:,\d*)?\}|&&|\[\^?\]?|[^]/gu;
const SHARED_ESCAPE = /^\\(?:[dDwWsSbBtnrfcxu1-9]|k<\w+>|[pP]\{[LMNPSZC][a-z]?\})$/;
const QUANTIFIER = /^(?:[*+?]|\{\d+(?:,\d*)?\})$/;

/** The name of a construct that JavaScript lacks or reads otherwise, if the token is one. */
function foreignConstruct(token: string, previous: string, isInClass: boolean): string | null {
  if (/^\\[a-z\d]/i.test(token)) return SHARED_ESCAPE.test(token) ? null : `the escape ${token}`;
  if (token.startsWith('[') && token.endsWith(']')) return `a class that starts with ${token}`;
  if (isInClass) return token === '&&' ? 'the class intersection &&' : token.startsWith('[') ? 'a nested class' : null;
  if (token === '(?>') return 'the atomic group (?>';
  if (/^\(\?[a-zA-Z-]$/.test(token)) return `the inline flag ${token}`;
  return token === '+' && QUANTIFIER.test(previous) ? `the possessive quantifier ${previous}+` : null;
}

/** A pattern of Java's that has to match a whole text, as `Matcher.matches` does. */
export function wholeJavaPattern(written: string): RegExp {
  const ignoresCase = written.startsWith('(?i)');
  let source = '';
  let previous = '';
  let isInClass = false;
  for (const token of written.slice(ignoresCase ? 4 : 0).match(TOKEN) ?? []) {
    const construct = foreignConstruct(token, previous, isInClass);
    if (construct) throw new InputError(`${construct} is Java's own, and JavaScript would read it differently`);
    // Java takes these as plain characters, where JavaScript's Unicode mode wants them spelt out.
    const isPlain = /^\\[^a-z\d]$/iu.test(token) || token === '}' || (token === ']' && !isInClass);
    const isDashAfterClass = token === '-' && isInClass && /^\\[dDwWsS]$/.test(previous);
    source +=
      isPlain || isDashAfterClass ? `\\u{${token.codePointAt(token.startsWith('\\') ? 1 : 0)!.toString(16)}}` : token;
    isInClass = token.startsWith('[') || (isInClass && token !== ']');
    previous = token;
  }
  try {
    // Compiled alone first, so that a stray bracket cannot break out of the group around it.
    return new RegExp(`^(?:${new RegExp(source, 'u').source})$`, ignoresCase ? 'iu' : 'u');
  } catch (error) {
    throw new InputError(`not a valid pattern (${(error as Error).message.split(': ').at(-1)})`);
  }
}
