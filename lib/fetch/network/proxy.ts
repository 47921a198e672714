import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import type { Socket } from 'node:net';
import { Failure } from '../../core/http/failure.js';
import type { ResponseHeaders } from '../../core/http/messages.js';
import { InputError } from '../../core/input-error.js';
import { PROXY_FORM, parseProxyUrl } from '../../core/options/addresses.js';
import { isInBlock, literalAddress, withoutBrackets } from '../../core/url/address.js';
import { basicCredentials } from '../../core/url/seed.js';

export function portOf(url: URL): number {
  return Number(url.port || (url.protocol === 'https:' ? 443 : 80));
}

function isExempt(origin: URL, entry: string): boolean {
  const address = literalAddress(origin.hostname);
  if (entry === '*' || entry === address) return true;
  if (entry.includes('/')) return address !== null && isInBlock(address, entry);
  const [, written = '', port] = /^(?:\*?\.)?(.*?)(?::(\d+))?$/.exec(entry) ?? [];
  const [name, hostname] = [withoutBrackets(written), withoutBrackets(origin.hostname)];
  const isSameName = hostname === name || (address === null && hostname.endsWith(`.${name}`));
  return isSameName && (port === undefined || Number(port) === portOf(origin));
}

/** Gives the proxy for an origin, or null. A variable that names no usable proxy is an error, and never a direct route. */
export function proxyChooser(chosen: string | undefined, env: NodeJS.ProcessEnv): (origin: URL) => URL | null {
  const variable = (name: string): string => env[name.toLowerCase()] ?? env[name] ?? '';
  const [forHttp = null, forHttps = null] = ['HTTP_PROXY', 'HTTPS_PROXY'].map((name) => {
    const text = (chosen ?? variable(name)).trim();
    const url = text === '' ? null : parseProxyUrl(text);
    if (text !== '' && !url) throw new InputError(`${name}: expected ${PROXY_FORM}`);
    return url;
  });
  const exemptions =
    variable('NO_PROXY')
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  return (origin) => {
    const proxy = origin.protocol === 'https:' ? forHttps : forHttp;
    return proxy && !exemptions.some((entry) => isExempt(origin, entry)) ? proxy : null;
  };
}

export function proxyHeaders(proxy: URL): Record<string, string> {
  const credentials = basicCredentials(proxy);
  return credentials ? { 'proxy-authorization': credentials } : {};
}

/** Has the proxy at the other end of a socket join it to the origin. */
export async function tunnel(socket: Socket, proxy: URL, origin: URL): Promise<void> {
  const host = `${origin.hostname}:${portOf(origin)}`;
  const headers = { host, ...proxyHeaders(proxy) };
  const asking = request({ method: 'CONNECT', path: host, headers, createConnection: () => socket }).end();
  const [{ statusCode = 0 }] = (await once(asking, 'connect').catch(() => {
    throw new Failure('proxy', { isRetryable: true });
  })) as [IncomingMessage];
  if (statusCode >= 500) throw new Failure('connection', { isRetryable: true, isUnreached: true });
  if (statusCode >= 300) throw refusedByProxy(statusCode);
}

function refusedByProxy(status: number): Failure {
  return new Failure(
    'proxy',
    { isUnreached: status === 403 },
    `the proxy refused the connection with status ${status}`,
  );
}

/**
 * For a request that went to a proxy in the clear: the failure, if the answer is the proxy's own. A gateway's status
 * could be the site's too. That matters only for robots.txt, where it would pass a dead host off as a closed one.
 */
export function failureOfProxy(status: number, headers: ResponseHeaders, isForRobots: boolean): Failure | null {
  if (status === 407) return refusedByProxy(status);
  const isMarked = 'proxy-status' in headers || 'x-squid-error' in headers || /proxy/i.test(String(headers.server));
  const isGateways = status >= 502 && status <= 504 && !('retry-after' in headers);
  return isForRobots && (isGateways || (isMarked && status >= 500))
    ? new Failure('proxy', { isRetryable: true })
    : null;
}
