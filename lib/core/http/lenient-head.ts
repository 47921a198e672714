/** Browsers allow about this much; undici's 16 KB fails on real sites with many cookies. */
export const MAX_HEAD_BYTES = 256 * 1024;

/** Reads the head of a response, as Latin-1, the way a browser would. Null if it has no status line. */
export function readHead(written: string): { status: number; fields: [name: string, value: string][] } | null {
  const [first = '', ...lines] = written.replace(/\r?\n[ \t]+/g, ' ').split(/\r?\n/);
  const status = Number(/^HTTP\S* +([1-9]\d\d)/i.exec(first)?.[1]);
  const fields = lines.flatMap((line): [string, string][] => {
    // `\s` would also take a byte of UTF-8 that reads as a no-break space.
    const [, name, value = ''] = /^([\w!#$%&'*+.^`|~-]+)[ \t]*:[ \t]*(.*?)[ \t]?\r?$/s.exec(line) ?? [];
    return name ? [[name.toLowerCase(), value.replace(/[\0-\x08\n-\x1f\x7f]/g, ' ')]] : [];
  });
  return status ? { status, fields } : null;
}
