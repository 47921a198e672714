import { inspect } from 'node:util';
import { isDeclaredHtml, markNotHtml } from '../../core/http/classify.js';
import { parseHeaderLine } from '../../core/http/header-line.js';
import {
  type Answer,
  bareAnswer,
  type Cancellation,
  lengthOf,
  type OutgoingRequest,
  type Transport,
} from '../../core/http/messages.js';
import {
  answerTo,
  bytesOf,
  type FetchRequest,
  type FetchResponse,
  headersOf,
  type NetworkResponse,
} from '../../core/http/response.js';
import { InputError } from '../../core/input-error.js';
import { DEFAULTS } from '../../core/options/options.js';
import { quoted } from '../../core/printable.js';
import { literalAddress } from '../../core/url/address.js';
import { hostOf, withoutPort } from '../../core/url/names.js';
import { resolveLink } from '../../core/url/resolve-link.js';
import { SeedTrust, type Trust } from '../../core/url/seed-trust.js';
import type { Wrapper } from './wrapper.js';

class Unanswered extends Error {
  readonly reason: string | null;
  readonly answer: Answer;

  constructor(answer: Answer) {
    super(`the request failed: ${answer.reason}`);
    this.reason = answer.reason;
    this.answer = answer;
  }
}

/** A hook may point at this machine or its network by address. A name is still checked, since a link may have chosen it. */
function trustAfterRerouting(from: string, to: string, trust: Trust): Trust {
  const hostname = withoutPort(hostOf(to));
  const isChosen = hostname !== withoutPort(hostOf(from)) && (hostname === 'localhost' || literalAddress(hostname));
  return isChosen ? Object.assign(new SeedTrust(), { allowsPrivate: () => true }) : trust;
}

function changed(request: OutgoingRequest, given: FetchRequest): OutgoingRequest {
  const {
    url: written = request.url,
    method = request.method,
    headers = request.headers,
    body = method === request.method ? request.body : undefined,
  } = given as Partial<FetchRequest>;
  const url = resolveLink(String(written));
  if (url === null) throw new InputError(`fetch: ${quoted(String(written))} is not an http or https URL`);
  const lines = Object.entries(headersOf(headers)).map(([name, value]) => {
    const isOurs = request.headers[name] === value;
    if (isOurs || parseHeaderLine(`${name}: ${String(value)}`)) return [name, String(value)];
    throw new InputError(`fetch: the header ${quoted(name)} is not ASCII, or steers the connection`);
  });
  const trust = trustAfterRerouting(request.url, url, request.trust);
  return {
    ...request,
    url,
    method,
    headers: Object.fromEntries(lines) as OutgoingRequest['headers'],
    body: body === undefined ? undefined : bytesOf(body),
    trust,
    wantsAnyBody: true,
  };
}

/** Any other request goes back to the frontier when its server has no room. The hook would take that for a failure. */
async function whenServerHasRoom(next: Transport, request: OutgoingRequest): Promise<Answer> {
  const { control } = request;
  for (;;) {
    let room: Promise<void> | undefined;
    const claim = (address: string): boolean => {
      let onRoom!: () => void;
      const waiting = new Promise<void>((resolve) => (onRoom = resolve));
      if (control.claim?.(address, onRoom) === false) room = waiting;
      return !room;
    };
    const own: Cancellation = { maySend: () => control.maySend(), claim };
    control.cancel = () => own.cancel?.();
    const answer = await next({ ...request, control: own });
    if (!room) return answer;
    await room;
  }
}

/** Runs the user's `fetch`. A failure of the network that it lets through is the URL's, and any other throw the crawl's. */
export const withHook: Wrapper = (next, { fetch: hook, maxBodyBytes = DEFAULTS.maxBodyBytes }) => {
  if (!hook) return next;

  async function run(request: OutgoingRequest): Promise<Answer> {
    const { url, method, headers, subrequest } = request;
    let last: Answer | undefined;
    const send = async (given: FetchRequest): Promise<NetworkResponse> => {
      // The hook sees a subrequest's body first, and what it returns goes to the subrequest.
      const parts: Buffer[] = [];
      const open = subrequest?.open && (() => ({ write: (chunk: Buffer) => parts.push(chunk), end() {} }));
      const answer = (last = await whenServerHasRoom(next, {
        ...changed(request, given),
        subrequest: subrequest && { ...subrequest, open },
      }));
      if (answer.fault || answer.status === null) throw new Unanswered(answer);
      return { status: answer.status, headers: answer.headers, body: Buffer.concat(answer.parts ?? parts) };
    };
    try {
      const response: unknown = await hook!(
        { url, method, headers: { ...headers }, ...(request.body && { body: request.body }) },
        send,
      );
      if (typeof response !== 'object' || response === null)
        throw new InputError(`fetch: expected { status, headers, body }; got ${inspect(response)}`);
      const { status, headers: received, body } = response as FetchResponse;
      const answer = await answerTo(request, { status, headers: received, body });
      // The network found no HTML in a body without a type, and dropped it.
      if (last?.reason === 'not-html' && answer.parts?.[0]!.length === 0)
        return { ...markNotHtml(answer), parts: null };
      // It kept such a body as a file, which is still one unless the hook has made a page of it.
      if (last?.outcome === 'file' && answer.outcome === 'ok' && isDeclaredHtml(answer.headers) === undefined)
        answer.outcome = 'file';
      if (lengthOf(answer.parts) > maxBodyBytes) return bareAnswer('failed', 'too-large', answer.status);
      return last?.isCut ? { ...answer, isCut: true } : answer;
    } catch (error) {
      if (error instanceof Unanswered) return error.answer;
      throw error;
    }
  }

  // A hook that never returns must not keep the crawl from stopping.
  return (request) =>
    new Promise((resolve, reject) => {
      const control: Cancellation = { maySend: () => request.control.maySend(), claim: request.control.claim };
      request.control.cancel = () => {
        control.cancel?.();
        resolve(bareAnswer('failed', 'cancelled'));
      };
      run({ ...request, control }).then(resolve, reject);
    });
};
