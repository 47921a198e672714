import { explaining } from '../../core/files/file-errors.js';
import { bodyOf } from '../../core/http/messages.js';
import { pageFolder, savePage } from '../../store/page-files.js';
import type { Wrapper } from './wrapper.js';

/** Writes pages and files to the folders of `save` and `cache`. That is before the store has them, so a stored page has its file. */
export const withSaving: Wrapper = (next, { save, cache }) => {
  const roots = [...new Set([save, cache])].filter((root) => typeof root === 'string');
  if (roots.length === 0) return next;
  return async (request) => {
    const answer = await next(request);
    const body = bodyOf(answer);
    if (!body || request.subrequest) return answer;
    const file = {
      body,
      contentType: String(answer.headers['content-type'] ?? ''),
      isNoPage: answer.outcome === 'file',
    };
    for (const root of roots.filter((it) => answer.source !== 'cache' || it !== cache)) {
      const folder = pageFolder(root, request.trust.firstSeed);
      answer.hash = await explaining(`cannot write to ${root}`, () => savePage(folder, request.pageUrl, file));
    }
    return answer;
  };
};
