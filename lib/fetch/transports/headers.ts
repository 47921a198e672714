import { USER_AGENT } from '../../core/files/package-files.js';
import { ACCEPT_ENCODING } from '../../core/http/body.js';
import { parseHeaderLine } from '../../core/http/header-line.js';
import type { OutgoingRequest } from '../../core/http/messages.js';
import { listOf } from '../../core/options/rules.js';
import type { Wrapper } from './wrapper.js';

const SECRETS = new Set(['authorization', 'cookie']);

/** Each request gets its headers by its own URL, so a redirect carries none along. */
export const withHeaders: Wrapper = (next, options) => {
  const defaults = {
    'user-agent': options.userAgent ?? USER_AGENT,
    accept: 'text/html,application/xhtml+xml,*/*;q=0.8',
    'accept-encoding': ACCEPT_ENCODING,
  };
  const given = new Map<string, string>();
  for (const [name, value] of listOf(options.header).map((line) => parseHeaderLine(line)!)) {
    given.set(name, given.has(name) ? `${given.get(name)}${name === 'cookie' ? ';' : ','} ${value}` : value);
  }

  function headersFor({ url, trust, validators, subrequest }: OutgoingRequest): OutgoingRequest['headers'] {
    const credentials = !subrequest?.isCrossSite && trust.credentialsFor(url);
    if (given.size === 0 && !credentials && !validators && !subrequest?.headers) return defaults;
    const headers = new Map(Object.entries({ ...defaults, ...subrequest?.headers }));
    if (validators?.etag) headers.set('if-none-match', validators.etag);
    if (validators?.lastModified) headers.set('if-modified-since', validators.lastModified);
    if (credentials) headers.set('authorization', credentials);
    for (const [name, value] of trust.allowsHeaders(url) && !subrequest?.isCrossSite ? given : []) {
      if (!SECRETS.has(name) || trust.allowsSecrets(url)) headers.set(name, value);
    }
    return Object.fromEntries(headers);
  }

  return (request) => next(Object.assign(request, { headers: headersFor(request) }));
};
