import { resolveHeaderLink } from '../url/resolve-link.js';
import { hasWallHeader } from './bot-walls.js';
import { mediaTypeOf } from './media-type.js';
import { type Answer, firstHeader, type ResponseHeaders, type Result } from './messages.js';

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const PAGE_TYPES = new Set(['text/html', 'application/xhtml+xml']);

/** The signatures by which the MIME Sniffing standard knows HTML, and the XML declaration of XHTML. */
const HTML_START =
  /^(?:\xef\xbb\xbf)?[\t\n\f\r ]*(?:<\?xml[^]*<html|<!--|<(?:!doctype html|html|head|script|iframe|h1|div|font|table|a|style|title|b|body|br|p)[\t\n\f\r >])/i;
export const SNIFF_BYTES = 1024;

export function botChallenge(status: number | null): Result {
  return { outcome: 'skipped', status, reason: 'bot-challenge', redirectTo: null };
}

/** What the status and headers make of a URL. */
export function classify(url: string, status: number, headers: ResponseHeaders): Result {
  if (hasWallHeader(status, headers)) return botChallenge(status);
  const location = REDIRECTS.has(status) ? firstHeader(headers, 'location') : undefined;
  if (location !== undefined) {
    const redirectTo = resolveHeaderLink(location, url);
    if (redirectTo !== null) return { outcome: 'redirect', status, reason: null, redirectTo };
    return { outcome: 'failed', status, reason: 'bad-redirect', redirectTo };
  }
  if (status >= 300) return { outcome: 'failed', status, reason: 'http-status', redirectTo: null };
  return { outcome: 'ok', status, reason: null, redirectTo: null };
}

/** Undefined when the headers do not say, and `looksLikeHtml` has to. */
export function isDeclaredHtml(headers: ResponseHeaders): boolean | undefined {
  const type = mediaTypeOf(headers['content-type']);
  return type === null ? undefined : PAGE_TYPES.has(type.essence);
}

/** Whether a body that broke off holds its whole page, as when only its declared length was wrong. */
export function looksComplete(body: Buffer): boolean {
  return /<\/html\s*>/i.test(body.toString('latin1', Math.max(body.length - SNIFF_BYTES, 0)));
}

export function looksLikeHtml(start: Buffer): boolean {
  return HTML_START.test(start.toString('latin1', 0, SNIFF_BYTES));
}

export function markNotHtml(answer: Answer): Answer {
  answer.outcome = 'skipped';
  answer.reason = 'not-html';
  return answer;
}
