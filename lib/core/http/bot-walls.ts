import type { ResponseHeaders } from './messages.js';

/** Every mark in a body stands in the page's head, well within this. */
export const WALL_BYTES = 16 * 1024;

/** Headers that only a wall sends, each with its value and status, if any. Each vendor documents its marks, or has them in its source. */
const HEADERS: { name: string; value?: RegExp; status?: number }[] = [
  // Cloudflare's docs, "Detect a Challenge Page response".
  { name: 'cf-mitigated', value: /^\s*challenge\s*$/i },
  // Cloudflare's docs on pay per crawl.
  { name: 'crawler-price', status: 402 },
  // The AWS WAF developer guide, on the actions CAPTCHA (status 405) and Challenge (status 202).
  { name: 'x-amzn-waf-action', value: /^\s*(?:captcha|challenge)\s*$/i },
];

/** Ids of `script` elements that only a wall's page has. */
const SCRIPT_IDS = [
  // Anubis, web/index.templ. Its challenge and its refusal both come with status 200 by default.
  'anubis_challenge',
];
/** Every page is searched, and a search is several times faster when it starts with a rare character. */
const NEEDLES = SCRIPT_IDS.map((id) => Buffer.from(id.replace(/^[a-z]+(?=_)/, '')));

/** A comment, or an element whose content is text. Markup that is quoted inside one is passed over with it. */
const RAW_TEXT = /<!--[^]*?(?:-->|$)|<(script|style|textarea|title|xmp)\b([^>]*)>[^]*?(?:<\/\1|$)/gi;

export function hasWallHeader(status: number, headers: ResponseHeaders): boolean {
  for (const { name, value, status: itsStatus = status } of HEADERS)
    if (headers[name] !== undefined && status === itsStatus && (value?.test(String(headers[name])) ?? true))
      return true;
  return false;
}

/** Whether an HTML body is a wall's page. A page that quotes the wall's markup is not. */
export function hasWallMarkup(parts: readonly Buffer[]): boolean {
  const isWhole = parts.length === 1 || (parts[0]?.length ?? 0) >= WALL_BYTES;
  const start = (isWhole ? parts[0]! : Buffer.concat(firstParts(parts))).subarray(0, WALL_BYTES);
  if (!NEEDLES.some((needle) => start.includes(needle))) return false;
  for (const [, element, attributes = ''] of start.toString('latin1').matchAll(RAW_TEXT)) {
    const id = /\sid\s*=\s*["']?([\w-]+)/i.exec(attributes)?.[1];
    if (element?.toLowerCase() === 'script' && SCRIPT_IDS.includes(id!)) return true;
  }
  return false;
}

function firstParts(parts: readonly Buffer[]): Buffer[] {
  let bytes = 0;
  return parts.filter(({ length }) => (bytes += length) - length < WALL_BYTES);
}
