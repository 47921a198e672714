import { slices } from '../collections/slices.js';
import { pageTypeOf } from '../folder/folder.js';
import { isOwnReport } from '../folder/own-report.js';
import type { PartFactory } from './part.js';

/** Adds the pages in the folders that no link has led to. That comes late, so that the others get their depths first. */
export const unlinkedFiles: PartFactory = ({ folders, holding, store }) => {
  let hasListed = false;
  async function list(): Promise<void> {
    const urls = folders.all.flatMap((folder) =>
      [...folder.files()].filter((it) => pageTypeOf(it) && !isOwnReport(folder, it)).map((it) => folder.urlOf(it)),
    );
    for (const batch of slices(urls.sort(), 1024))
      await store.addListed(batch.map((url) => ({ url, modifiedAt: null })));
  }
  return {
    onIdle() {
      if (hasListed) return false;
      hasListed = true;
      void holding(list);
      return true;
    },
  };
};
