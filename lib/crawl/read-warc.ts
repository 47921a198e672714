import { pipeline, Readable } from 'node:stream';
import { inspect } from 'node:util';
import type { Keep } from '../core/facts/names.js';
import { hasBody } from '../core/http/messages.js';
import { InputError } from '../core/input-error.js';
import { type CrawlOptions, sparingWarner } from '../core/options/options.js';
import type { Emitted, PageWith } from '../core/records.js';
import type { Source } from '../core/stream/typed.js';
import { extractLinks } from '../extract/extract-links.js';
import { readCaptures } from '../fetch/warc/captures.js';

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
  return pipeline(
    Readable.from(answers(), { highWaterMark: 1 }),
    extractLinks<Kept>({ keep: ['html'] as readonly Keep[] as Kept, ...options }),
    () => {},
  );
}
