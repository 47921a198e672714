const CONNECTION_HEADERS = new Set('connection content-length expect keep-alive transfer-encoding upgrade'.split(' '));

/** Reads `Name: value`, and gives the name in lower case. */
export function parseHeaderLine(line: string): [name: string, value: string] | null {
  const [, written, value = ''] = /^([\w!#$%&'*+.^`|~-]+):([\t -~]*)$/.exec(line.trim()) ?? [];
  const name = written?.toLowerCase();
  return name === undefined || CONNECTION_HEADERS.has(name) ? null : [name, value.trim()];
}

/** The name in `MyBot/1.0 (+https://…)`, in lower case. */
export function productToken(userAgent: string): string {
  return (/^[\w.-]+|^\*(?!\S)/.exec(userAgent)?.[0] ?? '').toLowerCase();
}
