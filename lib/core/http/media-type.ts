export interface MediaType {
  essence: string;
  charset: string | undefined;
}

const UNKNOWN = new Set(['*/*', 'unknown/unknown', 'application/unknown']);
let last = { text: '', type: null as MediaType | null };

/** Reads `Content-Type` values, of which the last usable one counts. Null leaves the type to be sniffed. */
export function mediaTypeOf(header: string | string[] | undefined): MediaType | null {
  const text = String(header ?? '');
  // One server sends the same value with page after page.
  if (text !== last.text) last = { text, type: parse(text) };
  return last.type;
}

function parse(header: string): MediaType | null {
  let type = null as MediaType | null;
  for (const value of header.split(',')) {
    const essence = /^\s*([\w*.+-]+\/[\w*.+-]+)/.exec(value)?.[1]?.toLowerCase();
    if (essence === undefined || UNKNOWN.has(essence)) continue;
    const charset = /[;\s]charset=["']?([^\s;"']+)/i.exec(value)?.[1];
    type = { essence, charset: charset ?? (essence === type?.essence ? type.charset : undefined) };
  }
  return type;
}
