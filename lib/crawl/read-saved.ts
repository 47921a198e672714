import { pipeline, Readable } from 'node:stream';
import { inspect } from 'node:util';
import type { Keep } from '../core/facts/names.js';
import { isAccepted } from '../core/http/accepted.js';
import { hasBody } from '../core/http/messages.js';
import { InputError } from '../core/input-error.js';
import { type CrawlOptions, sparingWarner } from '../core/options/options.js';
import type { Emitted, PageWith } from '../core/records.js';
import type { Source } from '../core/stream/record-streams.js';
import { extractLinks } from '../extract/extract-links.js';
import { readCaptures } from '../fetch/warc/captures.js';
import { savedPages } from '../store/page-files.js';

function parsed(answers: AsyncIterable<object>, options: CrawlOptions): Source<never> {
  const pages = extractLinks({ keep: ['html'], ...options });
  return pipeline(Readable.from(answers, { highWaterMark: 1 }), pages, () => {}) as Source<never>;
}

/** The pages saved under a folder, parsed as a crawl would. Unless `keep` says otherwise, they carry their HTML. */
export function readCache<const Kept extends readonly Keep[] = ['html']>(
  root: string,
  options: CrawlOptions & { keep?: Kept } = {},
): Source<Emitted<PageWith<Kept>>> {
  async function* answers(): AsyncGenerator<object> {
    for await (const { url, hash, body, contentType, isNoPage } of savedPages(root)) {
      const headers = { 'content-type': contentType };
      if (isNoPage && !isAccepted(headers, options.accept)) continue;
      yield { url, outcome: isNoPage ? 'file' : 'ok', headers, body, cached: true, hash };
    }
  }
  return parsed(answers(), options);
}

/** A `Page` for each response in WARC files, parsed as a crawl would. Unless `keep` says otherwise, they carry their HTML. */
export function readWarc<const Kept extends readonly Keep[] = ['html']>(
  files: string | readonly string[],
  options: CrawlOptions & { keep?: Kept } = {},
): Source<Emitted<PageWith<Kept>>> {
  const paths = [files].flat();
  if (!paths.every((path) => typeof path === 'string' && path !== ''))
    throw new InputError(`readWarc: expected a path or a list of paths; got ${inspect(files, { depth: 0 })}`);
  const warn = sparingWarner(options);
  async function* answers(): AsyncGenerator<object> {
    for await (const { url, result, headers, body, isCut, isRevisit } of readCaptures(paths, options)) {
      if (isCut) warn(url, 'it is archived only in part; links may be missing');
      if (!isRevisit) yield { url, ...result, headers, body: hasBody(result.outcome) ? body : null };
    }
  }
  return parsed(answers(), options);
}
