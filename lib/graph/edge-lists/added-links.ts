import { createReadStream } from 'node:fs';
import { listAt } from '../../core/collections/lists.js';
import { explaining } from '../../core/files/file-errors.js';
import { counted } from '../../core/format.js';
import { InputError } from '../../core/input-error.js';
import { rowBatches, type Wanted } from '../../core/input/table.js';
import { type RankOptions, warn } from '../../core/options/options.js';
import { quoted } from '../../core/printable.js';
import { parseSeed } from '../../core/url/seed.js';
import type { LinkStore } from '../link-store.js';

const LINKS: Wanted = {
  headings: [/^(?:source|from)(?:[ _]?(?:url|page))?$/i, /^(?:target|to|destination)(?:[ _]?(?:url|page))?$/i],
  fits: (cells) => cells.length > 1 && cells.slice(0, 2).every((cell) => parseSeed(cell) !== null),
};

/** The links of `--add-links`, by the ids of their pages. */
export function readAddedLinks(path: string, links: LinkStore, options: RankOptions): Promise<Map<number, number[]>> {
  return explaining(`--add-links ${path}`, async () => {
    const added = new Map<number, number[]>();
    let [firstFault, faults] = ['', 0];
    for await (const rows of rowBatches(createReadStream(path), LINKS))
      for (const [line, ...urls] of rows) {
        if (!urls[1]) throw new InputError(`line ${line}: expected a source and a target`);
        const ids = urls.map((url) => links.pageIdOf(url));
        if (!ids.includes(-1)) listAt(added, ids[0]!).push(ids[1]!);
        else if (faults++ === 0) firstFault = `line ${line}: ${quoted(urls[ids.indexOf(-1)]!)} is no page of the crawl`;
      }
    if (faults > 0 && added.size === 0) throw new InputError(`none of its links joins two pages; ${firstFault}`);
    if (faults > 0) warn(options, `--add-links ${path}: ${firstFault}; ${counted(faults, 'such link')} left out`);
    else if (added.size === 0) warn(options, `--add-links ${path}: it has no link, so the ranks are as without it`);
    return added;
  });
}
