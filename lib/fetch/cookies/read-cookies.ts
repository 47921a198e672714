// No message here quotes the file, since any part of a line that is not understood may be a secret.
import { createReadStream, existsSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { domainToASCII } from 'node:url';
import { explaining } from '../../core/files/file-errors.js';
import { counted } from '../../core/format.js';
import { InputError } from '../../core/input-error.js';
import { lineBatches } from '../../core/input/lines.js';
import { type WarningOptions, warn } from '../../core/options/options.js';
import type { GivenCookie } from '../../core/options/run-context.js';

const MAX_BYTES = 16 * 2 ** 20;
const FIELDS = 7;
const ADVICE = 'export the cookies as cookies.txt, in the Netscape format';
const HEADER_ADVICE = "give it as --header 'Cookie: NAME=VALUE'";

/** Domain, subdomains, path, secure, expiry, name and value. An editor may have trimmed the tab before an empty value. */
const WITH_TABS = /^(\S+)\t(TRUE|FALSE)\t([^\t]*)\t(TRUE|FALSE)\t(-?\d+(?:\.\d+)?|)\t([^\t]*)(?:\t([^\t]*))?$/i;
const WITH_SPACES = /^(\S+)\s+(TRUE|FALSE)\s+(\/\S*)\s+(TRUE|FALSE)\s+(-?\d+(?:\.\d+)?)\s+(\S+)(?:\s+(.*))?$/is;
/** No header may hold a control character, and the last stands for bytes that were not UTF-8. */
const UNSENDABLE = /[\0-\x08\n-\x1f\x7f\ufffd]/;

const OTHER_FORMATS: [start: RegExp, cause: string][] = [
  [/^(?:\{|\[\s*(?:[{\]]|$))/, `it is JSON; ${ADVICE}`],
  [/^</, `it is HTML or XML; ${ADVICE}`],
  [/^Set-Cookie3:/, `it is in the LWP format; ${ADVICE}`],
  [/^(?:HTTP\/|Set-Cookie:)/i, `it holds the headers of an answer; ${ADVICE}`],
  [/^(?:Cookie:|[^\s=]+=)/i, `it holds a Cookie header, which names no domain; ${HEADER_ADVICE}, or ${ADVICE}`],
];

/** wget adds the port, which cookies do not go by. Empty for what is no host. */
function hostNamed(domain: string): string {
  const name = isIPv6(domain) ? domain : domain.replace(/^\.|\.?(?::\d+)?$/g, '');
  return domainToASCII(isIPv6(name) ? `[${name}]` : name);
}

const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

function cookieOf(line: string): GivenCookie | null {
  // In a line that has all its tabs, a space parts nothing.
  const fields = WITH_TABS.exec(line) ?? (line.split('\t').length < FIELDS ? WITH_SPACES.exec(line) : null);
  if (!fields) return null;
  const [, domain = '', subdomains = '', path = '', secure = '', expiry = '', name = '', value = ''] = fields;
  const host = hostNamed(domain);
  if (host === '') return null;
  const expires = new Date(Number(expiry) * 1000);
  return {
    host,
    hasSubdomains: subdomains.toUpperCase() === 'TRUE',
    path: asBytes(path) || '/',
    isSecure: secure.toUpperCase() === 'TRUE',
    // 0, -1 and nothing all stand for the session. A time too far off for a date lasts as long.
    expires: expires.getTime() > 0 ? expires : null,
    name: asBytes(name),
    value: asBytes(value),
  };
}

function whyNoCookie(line: string, number: number, isFirst: boolean): string {
  const format = isFirst ? OTHER_FORMATS.find(([start]) => start.test(line)) : undefined;
  const fields = 'domain, TRUE or FALSE, path, TRUE or FALSE, expiry in seconds, name and value';
  return format?.[1] ?? `line ${number}: expected ${fields}, with tabs between them; ${ADVICE}`;
}

async function cookiesIn(path: string, onWarning: (message: string) => void): Promise<GivenCookie[]> {
  const bytes = await buffer(createReadStream(path, { end: MAX_BYTES }));
  if (/^(?:SQLite format 3|cook\0)/.test(bytes.toString('latin1', 0, 16)))
    throw new InputError(`it is a browser's own database; ${ADVICE}`);
  if (bytes.length > MAX_BYTES) throw new InputError('larger than the limit of 16MB');
  const cookies: GivenCookie[] = [];
  let number = 0;
  for await (const lines of lineBatches([bytes])) {
    for (const written of lines) {
      number++;
      const line = written.trim().replace(/^#HttpOnly_/i, '');
      if (line === '' || line.startsWith('#')) continue;
      const cookie = cookieOf(line);
      if (!cookie) throw new InputError(whyNoCookie(line, number, cookies.length === 0));
      if (UNSENDABLE.test(line)) onWarning(`line ${number} is left out: it has a control character, or is not UTF-8`);
      else cookies.push(cookie);
    }
  }
  if (cookies.length === 0)
    throw new InputError('it holds no cookie; log in and export again, with --keep-session-cookies if by wget');
  return cookies;
}

/** The cookies of a `cookies.txt` that have not expired. */
export async function readCookies(path: string, options: WarningOptions): Promise<GivenCookie[]> {
  // curl takes the cookies themselves in this place.
  if (path.includes('=') && !existsSync(path))
    throw new InputError(`--cookies: no such file; if that is a cookie itself, ${HEADER_ADVICE}`);
  const label = `--cookies ${path}`;
  const onWarning = (message: string): void => warn(options, `${label}: ${message}`);
  const all = await explaining(label, () => cookiesIn(path, onWarning));
  const live = all.filter(({ expires }) => expires === null || expires.getTime() > Date.now());
  const expired = all.length - live.length;
  if (expired > 0) onWarning(`${counted(expired, 'expired cookie')} left out, of ${all.length}`);
  return live;
}
