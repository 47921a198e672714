import type { Dispatcher } from 'undici';
import { type Answer, bareAnswer, type Headers } from '../records.js';
import { mediaTypeOf } from '../url/media-type.js';
import { originOf, targetOf } from '../url/names.js';
import { type ByteSink, codingsOf, decoding } from './body.js';
import { classify, looksLikeHtml, SNIFF_BYTES } from './classify.js';
import type { Connection, Connections } from './connections.js';
import { reasonOf } from './failure.js';

/** An unwanted body that is this small and quick is read to its end, which saves the connection. */
const DRAIN_BYTES = 32 * 1024;
const DRAIN_MS = 50;
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export interface Request {
  url: string;
  headers: string[];
  timeoutMs: number;
  maxBodyBytes: number;
}

/** One request and its answer. However it goes, `#finish` runs once, and gives back the connection and the timer. */
export class Exchange implements Dispatcher.DispatchHandler {
  readonly #request: Request;
  readonly #connections: Connections;
  readonly #connection: Connection;
  #done: ((answer: Answer) => void) | null;
  #timer: NodeJS.Timeout | undefined;
  #answer: Answer | undefined;
  #sink: ByteSink | undefined;
  #isComplete = false;

  constructor(request: Request, connections: Connections, done: (answer: Answer) => void) {
    this.#request = request;
    this.#connections = connections;
    this.#connection = connections.borrow(originOf(request.url));
    this.#done = done;
    if (request.timeoutMs > 0) {
      this.#timer = setTimeout(() => this.fail('timeout'), Math.min(request.timeoutMs, LONGEST_TIMEOUT_MS));
    }
    this.#connection.get(targetOf(request.url), request.headers, this);
  }

  /** Ends the request. What the headers have decided already stands. */
  fail(reason: string): void {
    const answer = this.#answer;
    this.#finish(answer && answer.outcome !== 'ok' ? answer : bareAnswer('failed', reason, answer?.status));
  }

  // undici recognises this kind of handler by this method.
  onRequestStart(): void {}

  onResponseStart(_controller: unknown, status: number, headers: Headers): void {
    if (status < 200) return;
    const { outcome, reason, redirectTo } = classify(this.#request.url, status, headers);
    const answer: Answer = { outcome, status, reason, redirectTo, headers, body: null };
    this.#answer = answer;
    const length = Number(headers['content-length']);
    if (answer.outcome !== 'ok') this.#drain(answer, length);
    else if (length > this.#request.maxBodyBytes) this.fail('too-large');
    else this.#collect(answer);
  }

  onResponseData(_controller: unknown, chunk: Buffer): void {
    if (this.#done && chunk.length > 0) this.#sink?.write(chunk);
  }

  onResponseEnd(): void {
    this.#isComplete = true;
    if (this.#done) this.#sink?.end();
  }

  onResponseError(_controller: unknown, error: Error): void {
    this.fail(reasonOf(error));
  }

  #drain(answer: Answer, length: number): void {
    if (length > DRAIN_BYTES) return this.#finish(answer);
    const finish = (): void => this.#finish(answer);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(finish, DRAIN_MS);
    this.#sink = decoding([], DRAIN_BYTES, { write() {}, end: finish }, finish);
  }

  #collect(answer: Answer): void {
    const chunks: Buffer[] = [];
    let bytes = 0;
    let mustSniff = mediaTypeOf(answer.headers['content-type']) === null;
    const sniff = (): void => {
      mustSniff = false;
      if (!looksLikeHtml(Buffer.concat(chunks))) this.#finish({ ...answer, outcome: 'skipped', reason: 'not-html' });
    };
    const collector: ByteSink = {
      write(chunk) {
        chunks.push(chunk);
        bytes += chunk.length;
        if (mustSniff && bytes >= SNIFF_BYTES) sniff();
      },
      end: () => {
        if (mustSniff) sniff();
        answer.body = chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks, bytes);
        this.#finish(answer);
      },
    };
    this.#sink = decoding(codingsOf(answer.headers), this.#request.maxBodyBytes, collector, (failure) =>
      this.fail(failure.reason),
    );
  }

  #finish(answer: Answer): void {
    const done = this.#done;
    if (!done) return;
    this.#done = null;
    clearTimeout(this.#timer);
    this.#sink?.destroy?.();
    this.#connections.giveBack(this.#connection, this.#isComplete);
    done(answer);
  }
}
