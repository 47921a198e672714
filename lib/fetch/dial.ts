import { once } from 'node:events';
import { connect, isIP, type LookupFunction, type Socket } from 'node:net';
import { type CrawlOptions, listOf } from '../options.js';
import { parseResolveEntry, withoutBrackets } from '../url/resolve-entry.js';
import { Failure } from './failure.js';

/** Opens a socket to an origin. `track` is told of each socket at once, so that it can be destroyed midway. */
export type Dial = (origin: URL, track: (socket: Socket) => void) => Promise<Socket>;

function lookupGiving(addresses: string[]): LookupFunction {
  const found = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_hostname, _options, done) => process.nextTick(done, null, found);
}

export function dialer(options: CrawlOptions): Dial {
  const entries = listOf(options.resolve).map((text) => parseResolveEntry(text)!);
  const entryFor = (hostname: string, port: number): string[] | undefined =>
    entries.findLast((entry) => entry.hostname === hostname && entry.port === port)?.addresses;

  return async (origin, track) => {
    const isSecure = origin.protocol === 'https:';
    const hostname = withoutBrackets(origin.hostname);
    const port = Number(origin.port || (isSecure ? 443 : 80));
    const addresses = entryFor(hostname, port) ?? entryFor('*', port);
    const route = addresses ? { host: 'mapped', lookup: lookupGiving(addresses) } : { host: hostname };
    const socket = connect({ ...route, port, autoSelectFamily: true, noDelay: true });
    track(socket);
    await once(socket, 'connect').catch((error: NodeJS.ErrnoException) => {
      throw new Failure(error.syscall === 'getaddrinfo' ? 'dns' : 'connection', error);
    });
    if (!isSecure) return socket;

    const servername = isIP(hostname) ? undefined : hostname;
    const secure = process.getBuiltinModule('node:tls').connect({ socket, host: hostname, servername });
    track(secure);
    await once(secure, 'secureConnect').catch((error: Error) => {
      throw new Failure('tls', error);
    });
    return secure;
  };
}
