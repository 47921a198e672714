import type { Archive } from '../../core/options/run-context.js';
import type { Seed } from '../../core/url/seed.js';
import type { StoredResults } from '../../store/store.js';
import { exclusions } from '../link-rules.js';
import type { PluginFactory } from '../plugin.js';

/** The batch size is 1 + the seeds so far / 32. One at a time, an archive of unrelated pages would take too long. */
const SEEDS_FOR_EACH_MORE = 32;

/** An archive does not say what its seeds were. So whenever the links run out, its oldest page that is left becomes one. */
export function archiveSeeds(archive: Archive, results: StoredResults): PluginFactory {
  return ({ holding, options, store }) => {
    const starts = archive.starts();
    const isExcluded = exclusions(options);
    let count: number | undefined;
    let isDone = false;

    async function addSeeds(): Promise<void> {
      if (count === undefined) {
        count = 0;
        for await (const earlier of results.seeds()) count += earlier.length;
      }
      const seeds = new Map<string, Seed>();
      while (!isDone && seeds.size <= Math.floor(count / SEEDS_FOR_EACH_MORE)) {
        const next = starts.next();
        isDone = next.done === true;
        if (next.done) break;
        const { url, page } = next.value;
        if (seeds.has(page) || isExcluded(url) || isExcluded(page) || (await store.has(page))) continue;
        seeds.set(page, { url, fallbackUrl: null });
      }
      count += seeds.size;
      if (seeds.size > 0) await store.addSeeds([...seeds.values()], () => false);
    }

    return {
      onIdle() {
        if (isDone) return false;
        void holding(addSeeds);
        return true;
      },
    };
  };
}
