import type { ResponseHeaders } from './messages.js';

/** Every mark in a body stands in the page's head, well within this. */
export const WALL_BYTES = 16 * 1024;

interface BotWall {
  /** A header that only the wall sends, with the value and the status that go with it, if any. */
  header?: { name: string; value?: RegExp; status?: number };
  /** The id of a `script` element that only the wall's page has. */
  scriptId?: string;
}

/** The marks are those that each vendor documents, or has in its source. */
const BOT_WALLS: BotWall[] = [
  // Cloudflare's docs, "Detect a Challenge Page response".
  { header: { name: 'cf-mitigated', value: /^\s*challenge\s*$/i } },
  // Cloudflare's docs on pay per crawl.
  { header: { name: 'crawler-price', status: 402 } },
  // The AWS WAF developer guide, on the actions CAPTCHA (status 405) and Challenge (status 202).
  { header: { name: 'x-amzn-waf-action', value: /^\s*(?:captcha|challenge)\s*$/i } },
  // Anubis, web/index.templ. Its challenge and its refusal both come with status 200 by default.
  { scriptId: 'anubis_challenge' },
];

const HEADERS = BOT_WALLS.flatMap(({ header }) => header ?? []);
const SCRIPT_IDS = BOT_WALLS.flatMap(({ scriptId }) => scriptId ?? []);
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
