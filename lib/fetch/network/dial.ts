import { connect, isIP, type LookupFunction, type Socket } from 'node:net';
import { Failure, handshakeFailure, shortageIn } from '../../core/http/failure.js';
import { parseResolveEntry, type ResolveEntry } from '../../core/options/addresses.js';
import { type CrawlOptions, DEFAULTS } from '../../core/options/options.js';
import { listOf } from '../../core/options/rules.js';
import { isLocalhost, literalAddress, withoutBrackets, kindOfAddress } from '../../core/url/address.js';
import type { Trust } from '../../core/url/seed-trust.js';
import { siteOfHost } from '../../core/url/site.js';
import { Dns } from './dns.js';
import { portOf, proxyChooser, tunnel } from './proxy.js';

export interface Destination {
  url: string;
  address: string;
  /** The address comes from a `resolve` entry. */
  isMapped: boolean;
}

/** Whether a socket may be opened to an address. It is asked after the name lookup, so a name cannot lie about it. */
export function mayReach(
  policy: NonNullable<CrawlOptions['privateAddresses']>,
  { url, address, isMapped }: Destination,
  trust: Pick<Trust, 'allowsPrivate'>,
): boolean {
  if (policy === 'allow' || (policy === 'seeds' && isMapped)) return true;
  const kind = kindOfAddress(address);
  return kind === 'public' || (policy === 'seeds' && trust.allowsPrivate(url, kind === 'loopback'));
}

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

/** Opens sockets: looks up the name, guards the address, and goes through the proxy and TLS where they apply. */
export class Dialer {
  readonly proxyFor: (origin: URL) => URL | null;
  readonly #options: CrawlOptions;
  readonly #entries: ResolveEntry[];
  #dns: Dns | undefined;

  constructor(options: CrawlOptions) {
    this.proxyFor = proxyChooser(options.proxy, process.env);
    this.#options = options;
    this.#entries = listOf(options.resolve).map((text) => parseResolveEntry(text)!);
  }

  /** `onServer` hears which server the request counts against before a socket is opened, and throws to stop that. */
  async dial(origin: URL, trust: Trust, track: Track, onServer: (address: string) => void): Promise<Socket> {
    const proxy = this.proxyFor(origin);
    const guarded = (addresses: string[], isMapped: boolean): string[] => {
      const policy = this.#options.privateAddresses ?? DEFAULTS.privateAddresses;
      const allowed = addresses.filter((address) => mayReach(policy, { url: origin.href, address, isMapped }, trust));
      if (allowed.length === 0) throw new Failure('private-address');
      return allowed;
    };
    if (!proxy) {
      const mapped = this.#mapped(origin);
      const addresses = guarded(mapped?.addresses ?? (await this.#lookUp(origin)), !!mapped);
      // Name servers hand out the same addresses in changing order.
      if (mapped?.hostname !== '*') onServer(addresses.toSorted()[0]!);
      return this.#secured(await open(addresses, origin, track), origin, track);
    }

    // The proxy does the lookup, so only what the URL spells out can be checked.
    const spelled = isLocalhost(origin.hostname) ? '127.0.0.1' : literalAddress(origin.hostname);
    if (spelled) guarded([spelled], false);
    onServer(siteOfHost(origin.host));
    let socket: Socket;
    try {
      socket = await this.#secured(
        await open(this.#mapped(proxy)?.addresses ?? (await this.#lookUp(proxy)), proxy, track),
        proxy,
        track,
      );
    } catch (error) {
      const { reason, fault, advice } = error as Failure;
      if (fault.isShortage) throw error;
      throw new Failure('proxy', { isRetryable: true }, `cannot reach the proxy ${proxy.host}: ${advice ?? reason}`);
    }
    if (origin.protocol === 'https:') await tunnel(socket, proxy, origin);
    return this.#secured(socket, origin, track);
  }

  close(): void {
    this.#dns?.close();
  }

  #mapped(url: URL): ResolveEntry | undefined {
    const port = portOf(url);
    const entryFor = (name: string): ResolveEntry | undefined =>
      this.#entries.findLast((entry) => entry.hostname === name && entry.port === port);
    return entryFor(withoutBrackets(url.hostname)) ?? entryFor('*');
  }

  async #lookUp({ hostname }: URL): Promise<string[]> {
    const address = literalAddress(hostname);
    return address ? [address] : (this.#dns ??= new Dns()).addressesOf(hostname);
  }

  async #secured(socket: Socket, url: URL, track: Track): Promise<Socket> {
    if (url.protocol !== 'https:') return socket;
    const host = withoutBrackets(url.hostname);
    const tls = process.getBuiltinModule('node:tls');
    const servername = isIP(host) ? undefined : host.replace(/\.$/, '');
    const rejectUnauthorized = !this.#options.insecure;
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
}

/** Making a context for each connection would cost more than the handshake. */
let sharedContext: import('node:tls').SecureContext | undefined;

/** Connects to the first of the addresses that answers. */
async function open(addresses: string[], url: URL, track: Track): Promise<Socket> {
  const lookup: LookupFunction = (_name, _options, found) =>
    process.nextTick(
      found,
      null,
      addresses.map((address) => ({ address, family: isIP(address) })),
    );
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
