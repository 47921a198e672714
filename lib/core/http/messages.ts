import type { Folders } from '../url/folder.js';
import type { Trust } from '../url/seed-trust.js';

// What passes between the frontier and the transports.

export type Outcome = 'ok' | 'redirect' | 'file' | 'failed' | 'skipped' | 'checked';

/** Media types, such as `application/pdf` or `image/*`. */
export type Accept = string | readonly string[];

/** How the request for a URL ended. */
export interface Result {
  outcome: Outcome;
  /** The HTTP status, or null when no answer came. */
  status: number | null;
  /** A stable code that says why a URL failed or was skipped. */
  reason: string | null;
  redirectTo: string | null;
}

/** Names are in lower case. */
export type ResponseHeaders = Record<string, string | string[] | undefined>;

/** Takes a body as it arrives. */
export interface ByteSink {
  write(chunk: Buffer): void;
  end(): void;
  destroy?(): void;
}

/** For a subrequest's `open`: gathers the body in `chunks`. Each attempt starts afresh. */
export function gatheringInto(chunks: Buffer[]): () => ByteSink {
  return () => {
    chunks.length = 0;
    return { write: (chunk) => chunks.push(chunk), end() {} };
  };
}

/** What is kept of a page that is no part of the crawl, to compare it with those that are. */
export interface PageSummary {
  title: string;
  /** In hex. */
  hash: string;
  fingerprint: string;
  /** It is empty without JavaScript. */
  isShell: boolean;
  /** Where it refreshes to at once. */
  refreshTo?: string;
}

/** A request that the frontier makes for itself. Its answer goes no further than the fetcher. */
export interface Subrequest {
  /** A `resource` is what a page asks for while it is rendered. */
  purpose: 'robots' | 'sitemap' | 'check' | 'resource';
  method?: string;
  /** Names are in lower case. */
  headers?: Readonly<Record<string, string>>;
  body?: Buffer;
  /** A page of another site asks, so the request goes without what a login has given us. */
  isCrossSite?: boolean;
  /** Nobody waits for the answer any more. */
  signal?: AbortSignal;
  /** It has had its wait for the host's pace. */
  onStart?(): void;
  /** It asks whether a host is there: first, once, and for a URL that was allowed before. */
  isProbe?: boolean;
  /** The body is cut off here. */
  maxBytes?: number;
  mayFollow: (redirectTo: string, status: number) => boolean;
  /** Called for each attempt that gets a 2xx. Without it, only the status matters. */
  open?: (url: string) => ByteSink;
  /** Called once, with the answer at the end of all redirects and retries. */
  finish: (url: string, answer: Answer, page?: PageSummary) => Promise<void> | void;
  /** Gives a body for the later stages to read, or null. `finish` then comes with what they made of it. */
  pageIn?(answer: Answer): Buffer[] | null;
  /** For a subrequest that may be dropped before it starts. */
  cancel?(): void;
}

/** What lets a server answer "not modified". */
export interface Validators {
  etag: string | null;
  lastModified: string | null;
}

export interface OutgoingRequest {
  url: string;
  method: string;
  /** Names are in lower case. Requests share this object, so a transport replaces it and never changes it. */
  headers: Readonly<Record<string, string>>;
  body?: Buffer;
  /** The URL under which the page is known. `url` may be another spelling of it. */
  pageUrl: string;
  depth: number | null;
  trust: Trust;
  folders?: Folders;
  /** What is kept as a file. */
  accept?: Accept;
  subrequest: Subrequest | null;
  validators: Validators | null;
  /** The host has sent something that is not quite HTTP. */
  needsRepair: boolean;
  /** A kept connection has failed it already. */
  needsFreshConnection: boolean;
  /** After a timeout, its connection stays open until the server has done its work. */
  lingers?: boolean;
  /** Shared by all copies of the request. */
  control: Cancellation;
  /** The answer should carry its `transcript`. */
  isRecorded?: boolean;
  /** The answer should carry even a body that the crawl has no use for, if that is small. */
  wantsAnyBody?: boolean;
}

/** A first request that no frontier watches over. */
export function plainRequest(url: string, trust: Trust): OutgoingRequest {
  return {
    url,
    pageUrl: url,
    method: 'GET',
    headers: {},
    depth: null,
    trust,
    subrequest: null,
    validators: null,
    needsRepair: false,
    needsFreshConnection: false,
    control: { maySend: () => true },
  };
}

/** Lighter than an `AbortController`, which every request would pay for. */
export interface Cancellation {
  /** Connecting takes time, so this is asked again just before sending. */
  maySend(): boolean;
  /** Asks for a slot of the server, once its address is known. If there is none, `onRoom` hears when to ask again. */
  claim?: (address: string, onRoom?: () => void) => boolean;
  /** Set by the transport that is at work. */
  cancel?(): void;
}

/** A failure is an answer too. A rejection ends the crawl. */
export type Transport = (request: OutgoingRequest) => Promise<Answer>;

/** What the frontier needs to know of a failure, beyond its reason. */
export interface Fault {
  /** The same request may well succeed later. */
  isRetryable?: boolean;
  /** Nothing there took the connection, or spoke TLS. */
  isUnreached?: boolean;
  /** A connection that had been idle was closed before any answer, as servers do without notice. */
  isStale?: boolean;
  /** A lenient reading might understand the answer. */
  isMalformed?: boolean;
  /** A compressed body ended early. What came before that has been passed on. */
  isCutOff?: boolean;
  /** The server sent its own certificate only. Browsers find the missing one themselves. */
  lacksIntermediate?: boolean;
  /** The name servers say that there is no such host. */
  isUnknownName?: boolean;
  /** The request timed out after it was sent. This resolves to true once the server has ended it, or to false after a long wait. */
  lingering?: Promise<boolean>;
  /** This machine has run out of sockets or memory, so the request was never sent. */
  isShortage?: boolean;
}

/** An answer as it came, before any decoding but that of chunks. */
export interface Transcript {
  date: Date;
  status: number;
  /** Names and values in turn. */
  headers: string[];
  chunks: Buffer[];
  isComplete: boolean;
}

export interface Answer extends Result {
  headers: ResponseHeaders;
  /** The decompressed body of a page or a file, in the pieces in which it came: joining them would cost a copy of each large page. */
  parts: Buffer[] | null;
  /** Absent for the network. Any other source says nothing of how the host is doing now. */
  source?: 'cache' | 'folder' | 'archive';
  hash?: string;
  /** More than `reason` says, such as the rule of robots.txt that kept the URL out. */
  detail?: string;
  fault?: Fault;
  /** The body went on past a subrequest's limit. */
  isCut?: boolean;
  /** The first bytes of a subrequest's body, at least where that is declared as HTML. */
  start?: Buffer;
  transcript?: Transcript;
}

export function bareAnswer(outcome: Outcome, reason: string | null, status: number | null = null): Answer {
  return { outcome, status, reason, redirectTo: null, headers: {}, parts: null };
}

/** Sends a request, and cancels it if its subrequest is dropped meanwhile. */
export function sendUnlessDropped(transport: Transport, request: OutgoingRequest): Promise<Answer> {
  const signal = request.subrequest?.signal;
  if (!signal) return transport(request);
  if (signal.aborted) return Promise.resolve(bareAnswer('failed', 'cancelled'));
  const cancel = (): void => request.control.cancel?.();
  signal.addEventListener('abort', cancel);
  return transport(request).finally(() => signal.removeEventListener('abort', cancel));
}

export function hasBody(outcome: Outcome | undefined): boolean {
  return outcome === 'ok' || outcome === 'file';
}

export function bodyOf({ parts }: Pick<Answer, 'parts'>): Buffer | null {
  return parts && (parts.length === 1 ? parts[0]! : Buffer.concat(parts));
}

export function lengthOf(parts: readonly Uint8Array[] | null | undefined): number {
  return parts?.reduce((sum, part) => sum + part.length, 0) ?? 0;
}

/** The first value of a header that the server may have repeated. */
export function firstHeader(headers: ResponseHeaders, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value[0] : value;
}

/** Why a request gave nothing, in a few words. */
export function causeOf({ status, reason, redirectTo }: Result): string {
  return reason === 'http-status' ? `status ${status}` : (reason ?? `redirects to ${redirectTo}`);
}
