import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { folderNameOf, makeFolder, writeWhole } from '../core/files/files.js';
import { UNKNOWN_TYPE } from '../core/http/accepted.js';
import { isDeclaredHtml } from '../core/http/classify.js';
import { mediaTypeOf } from '../core/http/media-type.js';
import { hostOf } from '../core/url/names.js';
import { resolveLink } from '../core/url/resolve-link.js';

export interface PageFile {
  body: Buffer;
  contentType: string;
  /** It is an accepted file, and is known as one by its stored type. */
  isNoPage?: boolean;
}

const HASH = /^[\dA-F]{32}$/;

export function hashOf(url: string): string {
  return createHash('md5').update(url).digest('hex').toUpperCase();
}

/** The folder of a crawl's pages, which is named after its first seed. */
export function pageFolder(root: string, firstSeed: string): string {
  return join(root, folderNameOf(hostOf(firstSeed)));
}

/** The type of a page that was saved without one. Other programs save as UTF-8, whatever the page declares. */
export function assumedType(body: Buffer): string {
  return isUtf8(body) ? 'text/html; charset=utf-8' : 'text/html';
}

/** The page's own name appears last, and by a rename, so a file with that name is always whole. */
export async function savePage(
  folder: string,
  url: string,
  { body, contentType, isNoPage }: PageFile,
): Promise<string> {
  const hash = hashOf(url);
  const path = join(folder, hash);
  const place = (suffix: string, content: string | Buffer): Promise<void> =>
    writeWhole(path + suffix, `${path}.tmp`, content);
  makeFolder(folder);
  await place('.link', url);
  const type = mediaTypeOf(contentType);
  const isPlain = type?.essence !== 'application/xhtml+xml' && /^utf-?8$/i.test(type?.charset ?? 'utf-8');
  if (isNoPage) await place('.type', type ? contentType : UNKNOWN_TYPE);
  else await (isPlain ? rm(`${path}.type`, { force: true }) : place('.type', contentType));
  await place('', body);
  return hash;
}

function ifPresent(path: string): Promise<Buffer | null> {
  return readFile(path).catch((error: NodeJS.ErrnoException) =>
    error.code === 'ENOENT' ? null : Promise.reject(error),
  );
}

/** A saved page and the URL that it was saved under, or null unless both files are there. */
export async function loadPage(folder: string, hash: string): Promise<(PageFile & { url: string }) | null> {
  const path = join(folder, hash);
  const link = await ifPresent(`${path}.link`);
  const url = link && resolveLink(new TextDecoder().decode(link));
  const body = url && (await ifPresent(path));
  if (!url || !body) return null;
  const contentType = (await ifPresent(`${path}.type`))?.toString() ?? assumedType(body);
  return { url, body, contentType, isNoPage: isDeclaredHtml({ 'content-type': contentType }) === false };
}

/** The pages in a folder and in the folders directly below it. */
export async function* savedPages(
  folder: string,
  isRoot = true,
): AsyncGenerator<PageFile & { url: string; hash: string }> {
  const entries = await readdir(folder, { withFileTypes: true });
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.isDirectory()) {
      if (isRoot) yield* savedPages(join(folder, entry.name), false);
      continue;
    }
    const page = HASH.test(entry.name) ? await loadPage(folder, entry.name) : null;
    if (page) yield { ...page, hash: entry.name };
  }
}
