export interface MediaType {
  essence: string;
  charset: string | undefined;
}

const UNKNOWN = new Set(['*/*', 'unknown/unknown', 'application/unknown']);

/** Reads `Content-Type` values, of which the last usable one counts. Null leaves the type to be sniffed. */
export function mediaTypeOf(header: string | string[] | undefined): MediaType | null {
  let type = null as MediaType | null;
  for (const value of String(header ?? '').split(',')) {
    const essence = /^\s*([\w*.+-]+\/[\w*.+-]+)/.exec(value)?.[1]?.toLowerCase();
    if (essence === undefined || UNKNOWN.has(essence)) continue;
    const charset = /[;\s]charset=["']?([^\s;"']+)/i.exec(value)?.[1];
    type = { essence, charset: charset ?? (essence === type?.essence ? type.charset : undefined) };
  }
  return type;
}
