import type { Fault } from './messages.js';

/** An error that knows its reason code, and what the frontier should make of it. */
export class Failure extends Error {
  readonly reason: string;
  readonly fault: Fault;
  /** What to tell the user, where the reason alone would not show what to do. */
  readonly advice: string | undefined;

  constructor(reason: string, fault: Fault = {}, advice?: string) {
    super(reason);
    this.reason = reason;
    this.fault = fault;
    this.advice = advice;
  }
}

/** Explains an error that undici raised on an open connection. */
export function failureOf(error: Error, hasHead: boolean): Failure {
  if (error instanceof Failure) return error;
  if (error.name === 'HeadersOverflowError') return new Failure('bad-response');
  // undici reports any parser error as a wrong length once it has seen a length, even within the head.
  const isMalformed =
    (error.name === 'HTTPParserError' && !error.message.includes('EOF')) ||
    (error.name === 'ResponseContentLengthMismatchError' && !hasHead) ||
    error.message === 'bad response';
  return isMalformed ? new Failure('bad-response', { isMalformed }) : new Failure('connection', { isRetryable: true });
}

/** Errors by which OpenSSL or the socket say that the other end does not speak TLS, or not for this name. */
const NO_TLS =
  /^(?:ERR_SSL_(?:WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG|.*UNRECOGNIZED_NAME|UNKNOWN_PROTOCOL)|EPROTO)$/;

export function http2Only(): Failure {
  return new Failure('http2-only', {}, 'it speaks only HTTP/2, and crawlrank speaks HTTP/1.1');
}

export function handshakeFailure({ code = '', message }: NodeJS.ErrnoException): Failure {
  if (code === 'ECONNRESET' || code === 'EPIPE')
    return new Failure('connection', { isRetryable: true, isUnreached: true });
  if (code.endsWith('NO_APPLICATION_PROTOCOL')) return http2Only();
  if (NO_TLS.test(code)) return new Failure('tls', { isUnreached: true });
  // Shared hosting refuses the handshake for a name that it has no certificate for.
  if (code.startsWith('ERR_SSL_'))
    return new Failure('tls', { isUnreached: code.includes('_ALERT_') }, `the TLS handshake failed (${code})`);
  const cause = code === 'ERR_TLS_CERT_ALTNAME_INVALID' ? 'it is for another name' : message.split(/[;\n]/)[0];
  const fault = { lacksIntermediate: code === 'UNABLE_TO_VERIFY_LEAF_SIGNATURE' };
  return new Failure('tls', fault, `certificate refused: ${cause}; --insecure accepts it`);
}

const SHORTAGES = new Set(['EMFILE', 'ENFILE', 'ENOBUFS', 'ENOMEM']);

/** The failure for an error that says that this machine has run out of something, or null. */
export function shortageIn(error: Error): Failure | null {
  const errors: NodeJS.ErrnoException[] = error instanceof AggregateError ? error.errors : [error];
  const code = errors.find((it) => SHORTAGES.has(it.code!))?.code;
  return code ? new Failure('network-down', { isShortage: true }, `no socket can be opened (${code})`) : null;
}
