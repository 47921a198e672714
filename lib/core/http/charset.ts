import { isUtf8 } from 'node:buffer';
import { requireNow } from '../files/package-files.js';
import { mediaTypeOf } from './media-type.js';
import type { ResponseHeaders } from './messages.js';

// The main thread needs this only for some outputs.
let sniffing: typeof import('encoding-sniffer/sniffer') | undefined;
// Pages in UTF-8 need neither.
const decoders = (): typeof import('@exodus/bytes/encoding.js') => requireNow('@exodus/bytes/encoding.js');
const encoders = (): typeof import('@exodus/bytes/whatwg.js') => requireNow('@exodus/bytes/whatwg.js');

export const XHTML = 'application/xhtml+xml';

/** The standard's prescan stops here. */
const PRESCAN_BYTES = 1024;
const DETECTED_BYTES = 128 * 1024;
const BOM_BYTES = 3;
const STEP_BYTES = 64;
/** In these, browsers send a query as UTF-8. */
const NO_ENCODER = new Set(['UTF-16LE', 'UTF-16BE', 'replacement']);

/** The name of a page's encoding: by its byte-order mark, its header, or its own declaration, in that order. */
function encodingOf(body: Buffer, headerLabel: string | undefined, isXml: boolean): string {
  const { getEncoding, ResultType, Sniffer } = (sniffing ??= requireNow('encoding-sniffer/sniffer') as NonNullable<
    typeof sniffing
  >);
  const sniffer = new Sniffer({ transportLayerEncodingLabel: headerLabel });
  // XML has no say after its declaration.
  const end = Math.min((isXml && body.indexOf('>') + 1) || body.length, PRESCAN_BYTES);
  // The sniffer reads on after it has its answer, so it gets a little at a time.
  for (let at = 0, next = BOM_BYTES; at < end; at = next, next += STEP_BYTES) {
    sniffer.write(body.subarray(at, Math.min(next, end)));
    if (sniffer.resultType <= ResultType.META_TAG) break;
  }
  if (sniffer.resultType !== ResultType.DEFAULT) return sniffer.encoding;
  // The standard allows a guess here, and bytes that are valid UTF-8 are hardly ever anything else.
  if (isXml || isUtf8(body)) return 'UTF-8';
  // As in a browser, a declaration further down still counts, and without one a detector decides.
  const { detect } = requireNow('chardet') as typeof import('chardet');
  return getEncoding(body, {
    maxBytes: DETECTED_BYTES,
    defaultEncoding: detect(body.subarray(0, DETECTED_BYTES)) ?? undefined,
  });
}

/** How a page is to be read, by its `Content-Type` and its bytes. */
export function formatOfPage(body: Buffer, contentType: ResponseHeaders[string]): { encoding: string; isXml: boolean } {
  const type = mediaTypeOf(contentType);
  const isXml = type?.essence === XHTML;
  return { encoding: encodingOf(body, type?.charset, isXml), isXml };
}

export function decodedBody(body: Buffer, encoding: string): string {
  return decoders().legacyHookDecode(body, encoding);
}

/** Browsers write a link's path in UTF-8, but its query in the encoding of the page. */
export function withEncodedQuery(href: string, encoding: string): string {
  if (!/[^\0-\x7f]/.test(href) || NO_ENCODER.has(encoding)) return href;
  return href.replace(/^([^?#]*\?)([^#]*)/, (_, before: string, query: string) => {
    const cleaned = query.replace(/[\t\n\r]/g, '');
    return before + encoders().percentEncodeAfterEncoding(encoding, cleaned, '"#\'<>');
  });
}
