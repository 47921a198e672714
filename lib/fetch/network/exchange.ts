import type { Dispatcher } from 'undici';
import { isAccepted } from '../../core/http/accepted.js';
import { codingsOf, decoding, subrequestSink } from '../../core/http/body.js';
import { hasWallMarkup } from '../../core/http/bot-walls.js';
import {
  botChallenge,
  classify,
  isDeclaredHtml,
  looksComplete,
  looksLikeHtml,
  markNotHtml,
  SNIFF_BYTES,
} from '../../core/http/classify.js';
import { Failure, failureOf } from '../../core/http/failure.js';
import {
  type Answer,
  type ByteSink,
  bareAnswer,
  type Fault,
  hasBody,
  lengthOf,
  type OutgoingRequest,
  type ResponseHeaders,
  type Subrequest,
  type Transcript,
} from '../../core/http/messages.js';
import { Timeout } from '../../core/stall-clock.js';
import type { Connection, Connections } from './connections.js';
import { failureOfProxy } from './proxy.js';

/** An unwanted body that is this small and quick is read to its end, which saves the connection. */
const DRAIN_BYTES = 32 * 1024;
const DRAIN_MS = 50;
/** How long the connection of a request that timed out is kept. */
const LINGER_TIMEOUTS = 3;
const MAX_LINGER_MS = 60_000;

export interface Limits {
  timeoutMs: number;
  maxBodyBytes: number;
}

/** `advice` says how the user can mend a failure. */
type Done = (answer: Answer, advice?: string) => void;

/** One request and its answer. However it goes, `#finish` runs once, and gives back the connection and the timer. */
export class Exchange implements Dispatcher.DispatchHandler {
  #transcript: Transcript | undefined;
  readonly #request: OutgoingRequest;
  readonly #maxBodyBytes: number;
  readonly #connections: Connections;
  readonly #connection: Connection;
  #done: Done | null;
  #timer: Timeout | undefined;
  #answer: Answer | undefined;
  #sink: ByteSink | undefined;
  /** The body of a page or a file so far. */
  #chunks: Buffer[] | undefined;
  /** What broke the body off. It counts once the decoders have given what they hold. */
  #break: Failure | undefined;
  /** The start of an HTML body that a subrequest gets. */
  #start: Buffer[] | undefined;
  #isDraining = false;
  #drainedBytes = 0;
  #isSent = false;
  #isComplete = false;
  #endLingering: ((hasEnded: boolean) => void) | undefined;

  constructor(request: OutgoingRequest, { timeoutMs, maxBodyBytes }: Limits, connections: Connections, done: Done) {
    this.#request = request;
    this.#maxBodyBytes = maxBodyBytes;
    this.#connections = connections;
    this.#connection = connections.borrow(request);
    this.#done = done;
    if (timeoutMs > 0) this.#timer = new Timeout(timeoutMs, () => this.#expire(timeoutMs));
  }

  start(): void {
    this.#connection.send(this.#request, this);
  }

  cancel(): void {
    this.#fail(new Failure('cancelled'));
  }

  /** undici calls this just before it writes the request. */
  onRequestStart(controller: Dispatcher.DispatchController): void {
    const { control } = this.#request;
    const { address } = this.#connection;
    this.#isSent = control.maySend() && (address === undefined || control.claim?.(address) !== false);
    if (!this.#isSent) controller.abort(new Failure('cancelled'));
  }

  onResponseStart({ rawHeaders }: Dispatcher.DispatchController, status: number, headers: ResponseHeaders): void {
    if (status < 200) return;
    if (!this.#done) return this.#endLingering?.(true);
    const { url, subrequest, validators, isRecorded } = this.#request;
    if (isRecorded) {
      const written = (rawHeaders as Buffer[]).map((bytes) => bytes.toString('latin1'));
      this.#transcript = { date: new Date(), status, headers: written, chunks: [], isComplete: false };
    }
    const proxyFailure =
      this.#connection.isProxied && failureOfProxy(status, headers, subrequest?.purpose === 'robots');
    if (proxyFailure) return this.#fail(proxyFailure);
    const isUnchanged = status === 304 && validators !== null;
    const { outcome, reason, redirectTo } = classify(url, isUnchanged ? 200 : status, headers);
    const answer: Answer = { outcome, status, reason, redirectTo, headers, parts: null };
    this.#answer = answer;
    if (isUnchanged) return this.#drain(answer, 0);
    if (outcome === 'ok' && !subrequest && isDeclaredHtml(headers) === false) this.#noteNoPage(answer);
    const length = Number(headers['content-length']);
    if (!hasBody(answer.outcome)) this.#drain(answer, length);
    else if (subrequest?.open) this.#pour(answer, subrequest);
    else if (subrequest && this.#request.method === 'GET' && isDeclaredHtml(headers)) this.#peek(answer);
    else if (subrequest) this.#drain(answer, length);
    else if (length > this.#maxBodyBytes) this.#fail(new Failure('too-large'));
    else this.#collect(answer);
  }

  onResponseData(_controller: unknown, chunk: Buffer): void {
    if (!this.#done || chunk.length === 0) return;
    this.#transcript?.chunks.push(chunk);
    this.#sink?.write(chunk);
    if (this.#isDraining && (this.#drainedBytes += chunk.length) > DRAIN_BYTES) this.#finish(this.#answer!);
  }

  onResponseEnd(): void {
    this.#isComplete = true;
    if (this.#transcript && this.#done) this.#transcript.isComplete = true;
    if (this.#done) this.#sink?.end();
  }

  onResponseError(_controller: unknown, error: Error): void {
    if (!this.#done) return this.#endLingering?.(true);
    const failure = failureOf(error, this.#answer !== undefined);
    if (!this.#answer && this.#connection.isReused && failure.reason === 'connection') failure.fault.isStale = true;
    if (!this.#chunks) return this.#fail(failure);
    this.#break = failure;
    this.#sink!.end();
  }

  /** A server goes on working for a request that we hang up on. So the connection stays, to show when that work is over. */
  #expire(timeoutMs: number): void {
    const fault: Fault = { isRetryable: true, isUnreached: this.#connection.isConnecting };
    if (this.#request.lingers && this.#isSent && !this.#answer)
      fault.lingering = new Promise((resolve) => {
        const lingerMs = Math.min(timeoutMs * LINGER_TIMEOUTS, Math.max(timeoutMs, MAX_LINGER_MS));
        const timer = new Timeout(lingerMs, () => this.#endLingering!(false));
        this.#endLingering = (hasEnded) => {
          timer.clear();
          this.#connections.giveBack(this.#connection, false);
          resolve(hasEnded);
        };
      });
    this.#fail(new Failure('timeout', fault));
  }

  #noteNoPage(answer: Answer): void {
    if (isAccepted(answer.headers, this.#request.accept)) answer.outcome = 'file';
    else markNotHtml(answer);
  }

  /** What the headers have decided already stands, and so does a page that came whole. */
  #fail(failure: Failure): void {
    if (!this.#done) return;
    // A decoder that runs dry only shows that the connection broke.
    const { reason, fault, advice } = this.#break ?? failure;
    const answer = this.#answer;
    if (answer && this.#isDraining) return this.#finish(answer);
    const body =
      this.#chunks && answer?.outcome === 'ok' && reason !== 'too-large' ? Buffer.concat(this.#chunks) : null;
    if (answer && body && looksComplete(body)) return this.#finish({ ...answer, parts: [body] });
    const outcome = reason === 'private-address' || fault.isShortage ? 'skipped' : 'failed';
    this.#finish({ ...bareAnswer(outcome, reason, answer?.status), fault }, advice);
  }

  #drain(answer: Answer, length: number): void {
    this.#isDraining = true;
    if (length > DRAIN_BYTES) return this.#finish(answer);
    const finish = (): void => this.#finish(answer);
    const parts: Buffer[] | null = this.#request.wantsAnyBody ? [] : null;
    // A body that somebody will read has as long as any other.
    if (!parts) {
      this.#timer?.clear();
      this.#timer = new Timeout(DRAIN_MS, finish);
    }
    const sink: ByteSink = { write: (chunk) => parts?.push(chunk), end: () => this.#finish({ ...answer, parts }) };
    const codings = parts ? codingsOf(answer.headers) : [];
    this.#sink = decoding(codings, parts ? this.#maxBodyBytes : DRAIN_BYTES, sink, finish);
  }

  #pour(answer: Answer, subrequest: Subrequest): void {
    const finish = (isCut: boolean): void => this.#finish({ ...answer, isCut });
    const fail = (failure: Failure): void => this.#fail(failure);
    const open = (url: string): ByteSink =>
      isDeclaredHtml(answer.headers) ? this.#keepingStart(subrequest.open!(url)) : subrequest.open!(url);
    this.#sink = subrequestSink({ ...subrequest, open }, this.#request.url, codingsOf(answer.headers), finish, fail);
  }

  /** Only the status is wanted, but a bot wall may show in the body alone. */
  #peek(answer: Answer): void {
    this.#isDraining = true;
    const finish = (): void => this.#finish(answer);
    const end = (): void => this.#finish({ ...answer, parts: this.#request.wantsAnyBody ? this.#start! : null });
    const sink = this.#keepingStart({ write() {}, end });
    this.#sink = decoding(codingsOf(answer.headers), DRAIN_BYTES, sink, finish);
  }

  #keepingStart(next: ByteSink): ByteSink {
    const start: Buffer[] = (this.#start = []);
    return {
      write(chunk) {
        if (lengthOf(start) < DRAIN_BYTES) start.push(chunk);
        next.write(chunk);
      },
      end: () => next.end(),
    };
  }

  #collect(answer: Answer): void {
    const chunks: Buffer[] = (this.#chunks = []);
    let bytes = 0;
    let mustSniff = isDeclaredHtml(answer.headers) === undefined;
    const sniff = (): void => {
      mustSniff = false;
      if (!looksLikeHtml(Buffer.concat(chunks))) this.#noteNoPage(answer);
      if (!hasBody(answer.outcome)) this.#finish(answer);
    };
    const collector: ByteSink = {
      write(chunk) {
        chunks.push(chunk);
        bytes += chunk.length;
        if (mustSniff && bytes >= SNIFF_BYTES) sniff();
      },
      end: () => {
        if (this.#break) return this.#fail(this.#break);
        if (mustSniff) sniff();
        if (hasBody(answer.outcome)) answer.parts = chunks;
        this.#finish(answer);
      },
    };
    this.#sink = decoding(codingsOf(answer.headers), this.#maxBodyBytes, collector, (failure) => this.#fail(failure));
  }

  #finish(answer: Answer, advice?: string): void {
    const done = this.#done;
    if (!done) return;
    this.#done = null;
    this.#timer?.clear();
    this.#sink?.destroy?.();
    if (!this.#endLingering)
      this.#connections.giveBack(this.#connection, this.#isComplete && !this.#request.needsRepair);
    const html = answer.outcome === 'ok' && (this.#start ?? (this.#chunks && answer.parts));
    if (html && hasWallMarkup(html))
      Object.assign(answer, botChallenge(answer.status), { parts: this.#request.wantsAnyBody ? html : null });
    if (this.#start) answer.start = this.#start[0];
    if (this.#transcript) answer.transcript = this.#transcript;
    done(answer, advice);
  }
}
