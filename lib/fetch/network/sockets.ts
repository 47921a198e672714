// Connecting and the TLS handshake, on the main thread or on another.
import type { LookupAddress } from 'node:dns';
import { connect, isIP, type LookupFunction, type Socket } from 'node:net';
import { Failure, handshakeFailure, shortageIn } from '../../core/http/failure.js';
import { withoutBrackets } from '../../core/url/address.js';
import { portOf } from './proxy.js';

/** How long an address may take to connect when there is another to try. It leaves time for one lost packet. */
const ATTEMPT_MS = 1500;

/** undici reads all that a socket has. Were one read to reach the mark, Node would stop and restart polling for it. */
const READ_AHEAD = { highWaterMark: 256 * 1024 };

/** Hears of each socket as it is made, so that it can be destroyed midway. It throws if the dialling should stop. */
export type Track = (socket: Socket) => void;

/** Resolves on the event, and rejects when the socket fails or is destroyed first. */
function reaching(socket: Socket, event: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const onClose = (): void => reject(new Failure('cancelled'));
    socket.once('error', reject).once('close', onClose);
    socket.once(event, () => {
      socket.off('error', reject).off('close', onClose);
      resolve();
    });
  });
}

export async function secured(socket: Socket, url: URL, track: Track, isInsecure = false): Promise<Socket> {
  if (url.protocol !== 'https:') return socket;
  const host = withoutBrackets(url.hostname);
  const tls = process.getBuiltinModule('node:tls');
  const servername = isIP(host) ? undefined : host.replace(/\.$/, '');
  const rejectUnauthorized = !isInsecure;
  // Browsers talk to a server without RFC 5746. The attack on those needs a renegotiation, which is refused.
  const { SSL_OP_LEGACY_SERVER_CONNECT, SSL_OP_NO_RENEGOTIATION } = process.getBuiltinModule('node:crypto').constants;
  const secureOptions = SSL_OP_LEGACY_SERVER_CONNECT | SSL_OP_NO_RENEGOTIATION;
  const secureContext = (sharedContext ??= tls.createSecureContext({ secureOptions }));
  const secure = tls.connect({
    socket,
    host,
    servername,
    rejectUnauthorized,
    secureContext,
    ...READ_AHEAD,
    ALPNProtocols: ['http/1.1'],
  });
  track(secure);
  await reaching(secure, 'secureConnect').catch((error: Error) => {
    throw error instanceof Failure ? error : handshakeFailure(error);
  });
  return secure;
}

/** Making a context for each connection would cost more than the handshake. */
let sharedContext: import('node:tls').SecureContext | undefined;

/** Connects to the first of the addresses that answers. */
export async function open(addresses: string[], url: URL, track: Track): Promise<Socket> {
  const entries = (): LookupAddress[] => addresses.map((address) => ({ address, family: isIP(address) }));
  const lookup: LookupFunction = (_name, _options, found) => process.nextTick(found, null, entries());
  // Node asks `lookup` only for a name, and would go around the guard for a URL that spells out an address.
  const route =
    addresses.length === 1
      ? { host: addresses[0] }
      : { host: 'addresses.invalid', lookup, autoSelectFamily: true, autoSelectFamilyAttemptTimeout: ATTEMPT_MS };
  const socket = connect({ ...route, port: portOf(url), noDelay: true, ...READ_AHEAD });
  track(socket);
  await reaching(socket, 'connect').catch((error: Error) => {
    if (error instanceof Failure) throw error;
    throw shortageIn(error) ?? new Failure('connection', { isRetryable: true, isUnreached: true });
  });
  return socket;
}
