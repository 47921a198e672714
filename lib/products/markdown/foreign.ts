import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { textIfPresent } from '../../core/files/files.js';
import { entriesIn, LISTING } from './listing.js';
import { FOLDER, isOurPageFile } from './page-file.js';
import { readHoldings } from './records.js';

/**
 * A file that writing Markdown might replace, and that crawlrank did not write. Before a crawl any name in a host's folder
 * may become a page's. But in a folder that we have filled, a name that no page has had is taken for the user's notes.
 */
export function foreignMarkdown(out: string): string | undefined {
  const listing = textIfPresent(join(out, LISTING));
  if (listing && !entriesIn(listing)) return join(out, LISTING);
  if (!existsSync(join(out, FOLDER))) return undefined;
  const { records, unrecorded } = readHoldings(out);
  const known = [...records.flatMap(({ entries }) => entries), ...unrecorded].map(({ path }) => path);
  const filled = new Set(known.map((path) => path.split('/')[1]));
  const others = readdirSync(join(out, FOLDER), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.') && !filled.has(entry.name))
    .flatMap(({ name }) =>
      readdirSync(join(out, FOLDER, name), { recursive: true, encoding: 'utf8' }).map((file) =>
        join(FOLDER, name, file),
      ),
    );
  const paths = [...known, ...others.filter((path) => path.endsWith('.md'))].map((path) => join(out, path));
  return paths.find((path) => !isOurPageFile(textIfPresent(path) ?? ''));
}
