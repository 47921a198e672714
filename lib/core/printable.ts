const CONTROLS = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Drops the characters that drive a terminal or reorder its line. */
export function withoutControls(text: string): string {
  return text.replace(CONTROLS, '');
}

/** Hides the password of any URL in a text. */
export function withoutPasswords(text: string): string {
  return text.includes('@') ? text.replace(/(\/\/[^\s/@:]{0,256}):[^\s/]{0,1024}@/g, '$1:***@') : text;
}

/** Quotes a user's text for a message: short, on one line, and with no password, even in a malformed URL. */
export function quoted(text: string): string {
  const safe = withoutControls(text.slice(0, 4096).replaceAll('\t', ' ')).replace(/:(?!\/\/).*@/, ':***@');
  return `"${safe.length > 100 ? `${safe.slice(0, 100)}…` : safe}"`;
}
