import { InputError } from '../core/input-error.js';
import type { Fetched, FileRecord, Page } from '../core/records.js';
import type { Stage } from '../core/stream/record-streams.js';
import { unordered } from '../core/stream/unordered.js';
import { pageFolder, savePage } from '../store/page-files.js';

const AT_ONCE = 8;

/**
 * Writes each page or accepted file under `root`, and passes it on with its `hash`. After the extractor it needs
 * `keep: ['html']`, and saves that text. Before the extractor it saves the bytes as they came.
 */
export function savePages<Record extends Page | Fetched | FileRecord | FileRecord<Fetched> = Page>(
  root: string,
): Stage<Record> {
  let folder: string | undefined;

  async function save(record: Record): Promise<Record[]> {
    folder ??= pageFolder(root, 'lease' in record ? record.lease.crawl.trust.firstSeed : record.url);
    const isFetched = 'lease' in record;
    const contentType = isFetched ? String(record.headers['content-type'] ?? '') : '';
    if (record.outcome === 'file' && record.body)
      return [
        { ...record, hash: await savePage(folder, record.url, { body: record.body, contentType, isNoPage: true }) },
      ];
    if (record.outcome !== 'ok') return [record];
    if (!isFetched && record.html === undefined) throw new InputError("savePages: the pages need keep: ['html']");
    const body = isFetched ? record.body! : Buffer.from(record.html!);
    return [{ ...record, hash: await savePage(folder, record.url, { body, contentType }) }];
  }

  return unordered<Record, Record>({
    run: save,
    maxRunning: AT_ONCE,
    maxHeld: AT_ONCE,
    maxHeldBytes: Infinity,
    outputBytes: () => 0,
    async close() {},
  });
}
