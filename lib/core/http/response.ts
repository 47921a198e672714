import { inspect } from 'node:util';
import { listAt } from '../collections/lists.js';
import { InputError } from '../input-error.js';
import { resolveLink } from '../url/resolve-link.js';
import { isAccepted } from './accepted.js';
import { subrequestSink } from './body.js';
import { hasWallMarkup } from './bot-walls.js';
import { botChallenge, classify, isDeclaredHtml, markNotHtml } from './classify.js';
import type { Failure } from './failure.js';
import { mediaTypeOf } from './media-type.js';
import {
  type Accept,
  type Answer,
  bareAnswer,
  bodyOf,
  hasBody,
  type OutgoingRequest,
  type ResponseHeaders,
  type Result,
} from './messages.js';

/** An answer from a user's code. The status defaults to 200, and a body without a type is taken for HTML. */
export interface FetchResponse {
  status?: number | null;
  headers?: ResponseHeaders | Iterable<readonly [string, string]>;
  /** Decompressed, whatever the headers say. */
  body?: string | Uint8Array | ArrayBuffer | null;
}

export function headersOf(given: FetchResponse['headers']): ResponseHeaders {
  const lists = new Map<string, string[]>();
  const entries = given && Symbol.iterator in given ? given : Object.entries(given ?? {});
  for (const [name, value] of entries) listAt(lists, name.toLowerCase()).push(...[value ?? []].flat().map(String));
  return Object.fromEntries([...lists].map(([name, values]) => [name, values.length > 1 ? values : values[0]]));
}

export function bytesOf(body: FetchResponse['body']): Buffer {
  if (ArrayBuffer.isView(body)) return Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  if (body instanceof ArrayBuffer) return Buffer.from(body);
  if (typeof (body ??= '') === 'string') return Buffer.from(body);
  throw new InputError(`body: expected text or bytes; got ${inspect(body, { depth: -1 })}`);
}

/** Judges it as an answer from the network would be, unless it brings its own outcome. */
export function answerOf(
  url: string,
  response: FetchResponse & Partial<Result>,
  accept?: Accept,
  isForPage = true,
): Answer {
  const { outcome, status = outcome && !hasBody(outcome) ? null : 200, reason, redirectTo, body } = response;
  if (status !== null && !(Number.isInteger(status) && status >= 100 && status <= 999))
    throw new InputError(`status: expected an HTTP status; got ${inspect(status)}`);
  const headers = headersOf(response.headers);
  const type = mediaTypeOf(headers['content-type'])?.essence;
  // Text has been decoded already, whatever charset it declares.
  if (typeof body === 'string') headers['content-type'] = `${type ?? 'text/html'}; charset=utf-8`;
  const answer: Answer = {
    ...(status === null ? bareAnswer('failed', 'connection') : classify(url, status, headers)),
    headers,
    parts: null,
  };
  if (outcome) {
    answer.outcome = outcome;
    answer.reason = outcome === 'failed' || outcome === 'skipped' ? (reason ?? answer.reason ?? 'dropped') : null;
    if (redirectTo !== undefined) answer.redirectTo = redirectTo && resolveLink(redirectTo, url);
  } else if (answer.outcome === 'ok' && isForPage && isDeclaredHtml(headers) === false) {
    if (isAccepted(headers, accept)) answer.outcome = 'file';
    else markNotHtml(answer);
  }
  if (answer.reason === 'connection' || answer.reason === 'timeout') answer.fault = { isRetryable: true };
  if (hasBody(answer.outcome) && (status !== 304 || body)) answer.parts = [bytesOf(body)];
  const isWall = answer.outcome === 'ok' && isDeclaredHtml(headers) !== false && hasWallMarkup(answer.parts ?? []);
  return isWall ? { ...answer, ...botChallenge(status), parts: null } : answer;
}

/** The same for a request of the frontier. A subrequest gets the body, as it would from the network. */
export async function answerTo(
  { url, subrequest, validators, accept }: OutgoingRequest,
  response: FetchResponse & Partial<Result>,
): Promise<Answer> {
  const isUnchanged = response.status === 304 && validators !== null;
  const answer = answerOf(
    url,
    isUnchanged ? { ...response, outcome: 'ok', body: null } : response,
    accept,
    !subrequest,
  );
  const body = bodyOf(answer);
  if (!subrequest || !body) return answer;
  answer.parts = null;
  answer.start = body;
  if (!subrequest.open) return answer;
  return new Promise((resolve) => {
    const fail = ({ reason }: Failure): void => resolve(bareAnswer('failed', reason, answer.status));
    const sink = subrequestSink(subrequest, url, [], (isCut) => resolve({ ...answer, isCut }), fail);
    if (body.length > 0) sink.write(body);
    sink.end();
  });
}

export interface FetchRequest {
  url: string;
  method: string;
  /** Names are in lower case. */
  headers: Record<string, string>;
  /** For a POST or the like. Text is sent as UTF-8. */
  body?: string | Uint8Array;
}

/** What came from the network. The body of a large answer that is no page or accepted file is not downloaded, and is empty. */
export interface NetworkResponse {
  status: number;
  headers: ResponseHeaders;
  body: Buffer;
}

/** `next` rejects when no answer comes, with an error whose `reason` is the one that the `Page` would get. */
export type FetchHook = (
  request: FetchRequest,
  next: (request: FetchRequest) => Promise<NetworkResponse>,
) => FetchResponse | Promise<FetchResponse>;
