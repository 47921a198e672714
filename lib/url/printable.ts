const CONTROLS = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Drops the characters that drive a terminal or reorder its line. */
export function withoutControls(text: string): string {
  return text.replace(CONTROLS, '');
}

/** Quotes a user's text for a message: short, on one line, and with no password. */
export function quoted(text: string): string {
  const safe = withoutControls(text.slice(0, 4096)).replace(/(^|\/\/)([^\s/@:]*):(?!\/\/)\S*@/g, '$1$2:***@');
  return `"${safe.length > 100 ? `${safe.slice(0, 100)}…` : safe}"`;
}
