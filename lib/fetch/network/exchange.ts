import type { Dispatcher } from 'undici';
import { codingsOf, decoding, gunzipping } from '../../http/body.js';
import { classify, isDeclaredHtml, looksComplete, looksLikeHtml, SNIFF_BYTES } from '../../http/classify.js';
import { Failure, failureOf } from '../../http/failure.js';
import { type Answer, type ByteSink, bareAnswer, type Headers, type Lease, type Subrequest } from '../../records.js';
import { setBodyParts } from '../../stream/split-body.js';
import type { Transcript } from '../transports/warc-records.js';
import type { Connection, Connections, Route } from './connections.js';
import { failureOfProxy } from './proxy.js';

/** An unwanted body that is this small and quick is read to its end, which saves the connection. */
const DRAIN_BYTES = 32 * 1024;
const DRAIN_MS = 50;
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export interface Request extends Route {
  headers: string[];
  subrequest: Subrequest | null;
  lease: Pick<Lease, 'isValid'>;
  isConditional: boolean;
  isRecorded: boolean;
  timeoutMs: number;
  maxBodyBytes: number;
}

/** One request and its answer. However it goes, `#finish` runs once, and gives back the connection and the timer. */
export class Exchange implements Dispatcher.DispatchHandler {
  /** From the failure that ended it, if any. */
  advice: string | undefined;
  /** For a recorded request that got an answer. */
  transcript: Transcript | undefined;
  readonly #request: Request;
  readonly #connections: Connections;
  readonly #connection: Connection;
  #done: ((answer: Answer) => void) | null;
  #timer: NodeJS.Timeout | undefined;
  #answer: Answer | undefined;
  #sink: ByteSink | undefined;
  /** The body of a page so far. */
  #chunks: Buffer[] | undefined;
  /** What broke the body off. It counts once the decoders have given what they hold. */
  #break: Failure | undefined;
  #isDraining = false;
  #isComplete = false;

  constructor(request: Request, connections: Connections, done: (answer: Answer) => void) {
    this.#request = request;
    this.#connections = connections;
    this.#connection = connections.borrow(request);
    this.#done = done;
    if (request.timeoutMs > 0) {
      const expire = (): void =>
        this.#fail(new Failure('timeout', { isRetryable: true, isUnreached: this.#connection.isConnecting }));
      this.#timer = setTimeout(expire, Math.min(request.timeoutMs, LONGEST_TIMEOUT_MS));
    }
    this.#connection.send(request.subrequest?.method ?? 'GET', request.url, request.headers, this);
  }

  cancel(): void {
    this.#fail(new Failure('cancelled'));
  }

  /** undici calls this just before it writes the request. */
  onRequestStart(controller: Dispatcher.DispatchController): void {
    if (!this.#request.lease.isValid) controller.abort(new Failure('cancelled'));
  }

  onResponseStart({ rawHeaders }: Dispatcher.DispatchController, status: number, headers: Headers): void {
    if (status < 200) return;
    const { url, subrequest, maxBodyBytes, isConditional, isRecorded } = this.#request;
    if (isRecorded) {
      const written = (rawHeaders as Buffer[]).map((bytes) => bytes.toString('latin1'));
      this.transcript = { date: new Date(), status, headers: written, chunks: [], isComplete: false };
    }
    const proxyFailure =
      this.#connection.isProxied && failureOfProxy(status, headers, subrequest?.purpose === 'robots');
    if (proxyFailure) return this.#fail(proxyFailure);
    const isUnchanged = status === 304 && isConditional;
    const { outcome, reason, redirectTo } = classify(url, isUnchanged ? 200 : status, headers);
    const answer: Answer = { outcome, status, reason, redirectTo, headers, body: null };
    this.#answer = answer;
    if (isUnchanged) return this.#drain(answer, 0);
    if (outcome === 'ok' && !subrequest && isDeclaredHtml(headers) === false) markNotHtml(answer);
    const length = Number(headers['content-length']);
    if (answer.outcome !== 'ok' || subrequest?.purpose === 'check') this.#drain(answer, length);
    else if (subrequest) this.#pour(answer, subrequest);
    else if (length > maxBodyBytes) this.#fail(new Failure('too-large'));
    else this.#collect(answer);
  }

  onResponseData(_controller: unknown, chunk: Buffer): void {
    if (!this.#done || chunk.length === 0) return;
    this.transcript?.chunks.push(chunk);
    this.#sink?.write(chunk);
  }

  onResponseEnd(): void {
    this.#isComplete = true;
    if (this.transcript && this.#done) this.transcript.isComplete = true;
    if (this.#done) this.#sink?.end();
  }

  onResponseError(_controller: unknown, error: Error): void {
    if (!this.#done) return;
    const failure = failureOf(error, this.#answer !== undefined);
    if (!this.#answer && this.#connection.isReused && failure.reason === 'connection') failure.fault.isStale = true;
    if (!this.#chunks) return this.#fail(failure);
    this.#break = failure;
    this.#sink!.end();
  }

  /** What the headers have decided already stands, and so does a page that came whole. */
  #fail({ reason, fault, advice }: Failure): void {
    if (!this.#done) return;
    const answer = this.#answer;
    if (answer && this.#isDraining) return this.#finish(answer);
    const body = this.#chunks && reason !== 'too-large' ? Buffer.concat(this.#chunks) : null;
    if (answer && body && looksComplete(body)) return this.#finish({ ...answer, body });
    this.advice = advice;
    this.#finish({
      ...bareAnswer(reason === 'private-address' || fault.isShortage ? 'skipped' : 'failed', reason, answer?.status),
      fault,
    });
  }

  #drain(answer: Answer, length: number): void {
    this.#isDraining = true;
    if (length > DRAIN_BYTES) return this.#finish(answer);
    const finish = (): void => this.#finish(answer);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(finish, DRAIN_MS);
    this.#sink = decoding([], DRAIN_BYTES, { write() {}, end: finish }, finish);
  }

  /** Hands the body to the subrequest as it comes. What lies past the subrequest's limit is left unread. */
  #pour(answer: Answer, subrequest: Subrequest): void {
    const target = subrequest.open(this.#request.url);
    // A decoder calls from an event of its own, where a throw would end the process.
    const guarded = (read: () => void): void => {
      try {
        if (this.#done) read();
      } catch {
        this.#fail(new Failure('unreadable'));
      }
    };
    const sink: ByteSink = {
      write: (chunk) => guarded(() => target.write(chunk)),
      end: () => {
        guarded(() => target.end());
        this.#finish(answer);
      },
    };
    const fail = (failure: Failure): void =>
      failure.reason === 'too-large' ? this.#finish({ ...answer, isCut: true }) : this.#fail(failure);
    this.#sink = decoding(
      codingsOf(answer.headers),
      subrequest.maxBytes,
      gunzipping(subrequest.maxBytes, sink, fail),
      fail,
    );
  }

  #collect(answer: Answer): void {
    const chunks: Buffer[] = (this.#chunks = []);
    let bytes = 0;
    let mustSniff = isDeclaredHtml(answer.headers) === undefined;
    const sniff = (): void => {
      mustSniff = false;
      if (!looksLikeHtml(Buffer.concat(chunks))) this.#finish(markNotHtml(answer));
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
        if (answer.outcome === 'ok') setBodyParts(answer, chunks);
        this.#finish(answer);
      },
    };
    this.#sink = decoding(codingsOf(answer.headers), this.#request.maxBodyBytes, collector, (failure) =>
      this.#fail(failure),
    );
  }

  #finish(answer: Answer): void {
    const done = this.#done;
    if (!done) return;
    this.#done = null;
    clearTimeout(this.#timer);
    this.#sink?.destroy?.();
    this.#connections.giveBack(this.#connection, this.#isComplete && !this.#request.needsRepair);
    done(answer);
  }
}

function markNotHtml(answer: Answer): Answer {
  answer.outcome = 'skipped';
  answer.reason = 'not-html';
  return answer;
}
