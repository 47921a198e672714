import { InputError } from '../../core/input-error.js';
import { type WarningOptions, warn } from '../../core/options/options.js';
import { quoted } from '../../core/printable.js';
import { SitemapReader } from '../sitemaps/reader.js';

/** The URLs of a sitemap or feed that was saved as a file. */
export async function* sitemapSeeds(
  texts: AsyncIterable<string>,
  options: WarningOptions,
): AsyncGenerator<string[], void> {
  const reader = new SitemapReader(undefined);
  let count = 0;
  for await (const text of texts) {
    reader.read(text);
    const [child] = reader.sitemaps;
    if (child !== undefined)
      throw new InputError(
        `it is an index of sitemaps, such as ${quoted(child)}; give one of those, or use --sitemaps`,
      );
    // Taken as they come, so the protocol's limit on URLs does not bind.
    const seeds = reader.pages.splice(0).map(({ url }) => url);
    count += seeds.length;
    if (seeds.length > 0) yield seeds;
  }
  if (count === 0) throw new InputError('it is XML or HTML, but no sitemap or feed with a whole URL in it');
  for (const omission of reader.omissions) warn(options, omission);
  if (reader.isUnfinished) warn(options, 'the file ends too early, so URLs may be missing');
}
