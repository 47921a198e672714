import { readFileSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { requireNow } from '../../core/files/package-files.js';
import { acceptsAny, isAccepted, UNKNOWN_TYPE } from '../../core/http/accepted.js';
import { type Accept, type Answer, lengthOf, type OutgoingRequest, type Result } from '../../core/http/messages.js';
import { answerTo, type FetchResponse } from '../../core/http/response.js';
import type { Meter } from '../../core/meter.js';
import { DEFAULTS, type CrawlOptions, isRendering } from '../../core/options/options.js';
import { type Folder, pageTypeOf } from '../../core/url/folder.js';
import type { Wrapper } from './wrapper.js';

type Served = FetchResponse & Partial<Result> & { headers?: Record<string, string>; body?: Buffer };

/** A browser refuses these under any other type. */
const RESOURCE_TYPES = new Map([
  ['.js', 'text/javascript'],
  ['.mjs', 'text/javascript'],
  ['.css', 'text/css'],
  ['.json', 'application/json'],
  ['.wasm', 'application/wasm'],
]);

const UNREADABLE: Served = { outcome: 'failed', reason: 'unreadable' };

/** The type that a static host would give a file, if that is accepted. */
function acceptedTypeOf(path: string, accept: Accept | undefined): string | undefined {
  if (!acceptsAny(accept)) return undefined;
  const type = (requireNow('mime') as typeof import('mime')).default.getType(extname(path)) ?? UNKNOWN_TYPE;
  return isAccepted({ 'content-type': type }, accept) ? type : undefined;
}

/** Files are read at once: that costs a fraction of a round trip through the thread pool. */
function served(folder: Folder, request: OutgoingRequest, options: CrawlOptions, url = request.url): Served {
  const { subrequest, accept } = request;
  const found = folder.find(url);
  if (found.kind === 'hosted') return { outcome: 'skipped', reason: 'hosted' };
  if (found.kind === 'redirect') {
    const { status, to } = found;
    if (status !== 200) return { status, headers: { location: to } };
    // An app shows each of its routes from one file. Unless its scripts run, they all stand for that file's page.
    const isRoute = isRendering(options) && url === request.url && folder.has(to);
    return isRoute ? served(folder, request, options, to) : { outcome: 'redirect', status, redirectTo: to };
  }
  const { kind, path } = found;
  if (kind === 'missing') return { status: 404 };
  if (kind === 'outside') return { outcome: 'skipped', reason: 'outside-folder' };
  if (kind === 'unreadable') return UNREADABLE;
  const wantedType = pageTypeOf(path) ?? (subrequest ? undefined : acceptedTypeOf(path, accept));
  const headers = {
    'content-type': wantedType ?? RESOURCE_TYPES.get(extname(path).toLowerCase()) ?? UNKNOWN_TYPE,
  };
  // The stand-in type may be an accepted one, although the file's own is not.
  if (!subrequest && !wantedType) return { outcome: 'skipped', reason: 'not-html', status: 200, headers };
  try {
    const file = join(folder.path, path);
    const { size } = statSync(file);
    if (subrequest && !subrequest.open && !wantedType)
      return { status: 200, headers: { ...headers, 'content-length': String(size) } };
    if (size > (subrequest?.maxBytes ?? options.maxBodyBytes ?? DEFAULTS.maxBodyBytes))
      return { outcome: 'failed', reason: 'too-large' };
    return { status: 200, headers, body: readFileSync(file) };
  } catch {
    return UNREADABLE;
  }
}

async function answerFrom(
  folder: Folder,
  request: OutgoingRequest,
  options: CrawlOptions,
  meter?: Meter,
): Promise<Answer> {
  const start = performance.now();
  const response = served(folder, request, options);
  const answer = await answerTo(request, response);
  meter?.countRequest(performance.now() - start, lengthOf(answer.parts));
  answer.source = 'folder';
  const { status, headers = {}, body } = response;
  if (request.isRecorded && status && !response.redirectTo) {
    const chunks = body ? [body] : [];
    answer.transcript = { date: new Date(), status, headers: Object.entries(headers).flat(), chunks, isComplete: true };
  }
  return answer;
}

/** Answers for the folders among the seeds. The request brings them, since a state may be what names them. */
export const withFolder: Wrapper =
  (next, options, { meter }) =>
  (request) => {
    const folder = request.folders?.at(request.url);
    return folder ? answerFrom(folder, request, options, meter) : next(request);
  };
