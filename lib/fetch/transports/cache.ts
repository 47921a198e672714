import { explaining } from '../../core/files/file-errors.js';
import { isAccepted } from '../../core/http/accepted.js';
import { bareAnswer, type OutgoingRequest } from '../../core/http/messages.js';
import { assumedType, hashOf, loadPage, type PageFile, pageFolder } from '../../store/page-files.js';
import type { Wrapper } from './wrapper.js';

/** Answers from the `cache`. A seed, and where it redirects, is always fetched. */
export const withCache: Wrapper = (next, { cache }) => {
  if (cache === undefined) return next;

  const load = async ({ pageUrl, trust }: OutgoingRequest): Promise<PageFile | null> => {
    if (typeof cache === 'string')
      return explaining(`cannot read ${cache}`, () => loadPage(pageFolder(cache, trust.firstSeed), hashOf(pageUrl)));
    const content = (await cache(pageUrl)) ?? null;
    const body = content === null ? null : Buffer.from(content);
    return body && { body, contentType: assumedType(body) };
  };

  return async (request) => {
    const file = request.depth === 0 || request.subrequest ? null : await load(request);
    if (!file) return next(request);
    const headers = { 'content-type': file.contentType };
    if (file.isNoPage && !isAccepted(headers, request.accept)) return next(request);
    const answer = bareAnswer(file.isNoPage ? 'file' : 'ok', null, 200);
    return { ...answer, headers, parts: [file.body], source: 'cache', hash: hashOf(request.pageUrl) };
  };
};
