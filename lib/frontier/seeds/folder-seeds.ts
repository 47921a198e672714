import { resolve } from 'node:path';
import { hostingOf } from '../../core/hosting/list.js';
import { InputError } from '../../core/input-error.js';
import { checkOptions, type CrawlOptions, warn } from '../../core/options/options.js';
import { quoted } from '../../core/printable.js';
import { isFolder } from '../../core/url/folder.js';
import { withoutQuery } from '../../core/url/names.js';
import { parseSeed } from '../../core/url/seed.js';
import type { Seeds } from './seed-feed.js';

/** A name that reads as a domain is one, even beside a folder of that name. */
export function isFolderSeed(seed: unknown): boolean {
  return typeof seed === 'string' && !parseSeed(seed) && isFolder(seed);
}

/** Each further folder is a site of its own. */
function baseOf(place: number, baseUrl: string | undefined): string {
  if (baseUrl === undefined) return place === 0 ? 'http://localhost/' : `http://${place + 1}.localhost/`;
  if (place > 0) throw new InputError('--base-url: it says where one folder is published, and several were given');
  return withoutQuery(parseSeed(baseUrl)!.url).replace(/\/?$/, '/');
}

/** Puts its URL in the place of each folder among seeds that were named one by one. A list never opens a folder. */
export function withFolders<Given extends Seeds, Options extends CrawlOptions>(
  seeds: Given,
  options: Options,
): [seeds: Given | string[], options: Options] {
  checkOptions(options);
  const named: unknown[] = typeof seeds === 'string' ? [seeds] : Array.isArray(seeds) ? seeds : [];
  for (const seed of named)
    if (typeof seed === 'string' && parseSeed(seed)?.fallbackUrl && isFolder(seed))
      warn(options, `${quoted(seed)} is taken for a domain; write ./${seed} for the folder of that name`);
  const paths = [...new Set(named.filter(isFolderSeed).map((path) => resolve(String(path))))];
  if (paths.length === 0) {
    if (options.baseUrl && named.length > 0) warn(options, '--base-url is ignored, since no seed is a folder');
    if (options.hosting && named.length > 0) warn(options, '--hosting is ignored, since no seed is a folder');
    return [seeds, options];
  }
  const folders = paths.map((path, place) => ({ path, base: baseOf(place, options.baseUrl) }));
  // A fault in a host's file shows before the first request.
  for (const folder of folders) hostingOf(folder.path, options.hosting);
  const urls = named.map((seed) =>
    isFolderSeed(seed) ? folders[paths.indexOf(resolve(String(seed)))]!.base : String(seed),
  );
  return [urls, { ...options, folders }];
}
