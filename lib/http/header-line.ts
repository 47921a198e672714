const CONNECTION_HEADERS = new Set('connection content-length expect keep-alive transfer-encoding upgrade'.split(' '));

/** Reads `Name: value`, and gives the name in lower case. */
export function parseHeaderLine(line: string): [name: string, value: string] | null {
  const [, written, value = ''] = /^([\w!#$%&'*+.^`|~-]+):([\t -~]*)$/.exec(line.trim()) ?? [];
  const name = written?.toLowerCase();
  return name === undefined || CONNECTION_HEADERS.has(name) ? null : [name, value.trim()];
}
