import { isUtf8 } from 'node:buffer';
import sniffHtmlEncoding from 'html-encoding-sniffer';
import { requireNow } from '../package-files.js';

// Pages in UTF-8 need neither.
const decoders = (): typeof import('@exodus/bytes/encoding.js') => requireNow('@exodus/bytes/encoding.js');
const encoders = (): typeof import('@exodus/bytes/whatwg.js') => requireNow('@exodus/bytes/whatwg.js');

/** The standard's prescan stops here. */
const PRESCAN_BYTES = 1024;
const UNDECLARED = '';
/** In these, browsers send a query as UTF-8. */
const NO_ENCODER = new Set(['UTF-16LE', 'UTF-16BE', 'replacement']);

/** The name of a page's encoding: by its byte-order mark, its header, or its own declaration, in that order. */
export function encodingOf(body: Buffer, headerLabel: string | undefined, isXml: boolean): string {
  const label = headerLabel ?? (isXml ? xmlLabel(body) : undefined);
  const declared = sniffHtmlEncoding(body, {
    transportLayerEncodingLabel: label,
    xml: isXml,
    defaultEncoding: UNDECLARED,
  });
  if (declared !== UNDECLARED) return declared;
  // The standard allows a guess here, and bytes that are valid UTF-8 are hardly ever anything else.
  if (isXml || isUtf8(body)) return 'UTF-8';
  // A browser starts again when it meets a declaration later on.
  const late = /<meta\s[^<>]{0,256}charset/i.exec(body.toString('latin1'))?.index ?? 0;
  return sniffHtmlEncoding(body.subarray(late, late + PRESCAN_BYTES));
}

function xmlLabel(body: Buffer): string | undefined {
  return /^\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf-16)([^"']+)/i.exec(body.toString('latin1', 0, PRESCAN_BYTES))?.[1];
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
