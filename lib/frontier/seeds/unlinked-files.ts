import { join } from 'node:path';
import { readFileSync } from 'node:fs';
import { slices } from '../../core/collections/lists.js';
import { pageTypeOf, type Folder } from '../../core/url/folder.js';
import { onceWhenIdle, type PluginFactory } from '../plugin.js';

/** How every report starts. */
const START = /^<!doctype html>\n<html lang="en">\n(?:<meta [^\n]*\n)+<title>crawlrank[<:]/;

/** Whether a file is a report that an earlier run wrote into the folder. That is no page of the site. */
function isOwnReport(folder: Folder, path: string): boolean {
  if (!/(?:^|\/)report\.html$/.test(path) || folder.find(folder.urlOf(path)).kind !== 'file') return false;
  try {
    return START.test(readFileSync(join(folder.path, path), 'latin1'));
  } catch {
    // The crawl reports a file that cannot be read.
    return false;
  }
}

/** Adds the pages in the folders that no link has led to. That comes late, so that the others get their depths first. */
export const unlinkedFiles: PluginFactory = (frontier) => {
  const { folders, store } = frontier;
  async function list(): Promise<void> {
    const urls = folders.all.flatMap((folder) =>
      [...folder.listings.files()]
        .filter((it) => pageTypeOf(it) && !isOwnReport(folder, it))
        .map((it) => folder.urlOf(it)),
    );
    for (const batch of slices(urls.sort(), 1024))
      await store.addListed(batch.map((url) => ({ url, modifiedAt: null })));
  }
  return onceWhenIdle(frontier, list);
};
