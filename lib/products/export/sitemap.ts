import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { writeAtomically } from '../../core/files/atomic-file.js';
import { textIfPresent } from '../../core/files/files.js';
import { counted } from '../../core/format.js';
import { warn } from '../../core/options/options.js';
import { folderOf, hostOf } from '../../core/url/names.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import { judgeMissing } from '../audit/missing-pages.js';
import { Site } from '../audit/site.js';
import { escapedXml, unescapedXml } from './xml.js';

export const SITEMAP = 'sitemap.xml';

/** The limits of the sitemaps protocol. The second leaves room for the markup around the entries. */
const MAX_SITEMAP_URLS = 50_000;
const MAX_SITEMAP_LENGTH = 49 * 2 ** 20;

const partName = (number: number): string => `sitemap-${number}.xml`;

function entryOf(element: string, url: string): string {
  return `<${element}><loc>${escapedXml(url)}</loc></${element}>\n`;
}

function documentOf(element: string, entries: string[]): string[] {
  const start = `<?xml version="1.0" encoding="UTF-8"?>\n<${element} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n`;
  return [start, entries.join(''), `</${element}>\n`];
}

/** The text of each file, the index last. Its parts are said to stand beside the first seed. */
export function sitemapFiles(urls: readonly string[], root: string): [name: string, text: string[]][] {
  const parts: string[][] = [[]];
  let length = 0;
  for (const entry of urls.map((url) => entryOf('url', url))) {
    if (parts.at(-1)!.length === MAX_SITEMAP_URLS || length + entry.length > MAX_SITEMAP_LENGTH) {
      parts.push([]);
      length = 0;
    }
    parts.at(-1)!.push(entry);
    length += entry.length;
  }
  if (parts.length === 1) return [[SITEMAP, documentOf('urlset', parts[0]!)]];
  const files = parts.map((part, at): [string, string[]] => [partName(at + 1), documentOf('urlset', part)]);
  const entries = files.map(([name]) => entryOf('sitemap', root + name));
  return [...files, [SITEMAP, documentOf('sitemapindex', entries)]];
}

/** The names of the sitemap files that a folder holds. */
function namesIn(out: string): string[] {
  const names = existsSync(join(out, SITEMAP)) ? [SITEMAP] : [];
  for (let number = 1; existsSync(join(out, partName(number))); number++) names.push(partName(number));
  return names;
}

/** The pages that a file lists. Null unless it is, to the letter, what every version writes for those URLs. */
function urlsIn(path: string): string[] | null {
  const text = (textIfPresent(path) ?? '').replaceAll('\r\n', '\n');
  const urls = Array.from(text.matchAll(/<loc>([^<]*)<\/loc>/g), ([, url]) => unescapedXml(url!));
  const isWrittenAs = (root: string, element: string, entries: string[]): boolean =>
    text ===
    documentOf(
      root,
      entries.map((url) => entryOf(element, url)),
    ).join('');
  if (isWrittenAs('urlset', 'url', urls.toSorted())) return urls;
  return isWrittenAs('sitemapindex', 'sitemap', urls) && urls.every((url, at) => url.endsWith(partName(at + 1)))
    ? []
    : null;
}

export function foreignSitemap(out: string): string | undefined {
  return namesIn(out)
    .map((name) => join(out, name))
    .find((path) => urlsIn(path) === null);
}

/** A URL of the last sitemap leaves it only on evidence. */
export async function writeSitemap(crawl: FinishedCrawl, out: string): Promise<string[]> {
  const site = await Site.of(crawl);
  // A page that is indexable only where it is published has its URL there.
  const urls = new Set(
    site.pages.filter((page) => site.isIndexable(page)).map(({ url, facts }) => facts!.canonical || url),
  );
  const publishedHosts = new Set([...urls].filter((url) => !site.isInScope(url)).map(hostOf));
  const old = new Map(namesIn(out).map((name) => [name, urlsIn(join(out, name))]));
  const isOfSite = (url: string): boolean => site.isInScope(url) || publishedHosts.has(hostOf(url));
  const earlier = [...old.values()].flatMap((listed) => listed ?? []).filter(isOfSite);
  const missing = earlier.filter((url) => !urls.has(url) && !isPage(site, url));
  const { gone, whyPartial } = await judgeMissing(site, { count: earlier.length, missing }, join(out, SITEMAP));
  const kept = whyPartial ? earlier.filter((url) => !urls.has(url)) : missing.filter((url) => !gone.has(url));

  const files = new Map(sitemapFiles([...urls, ...kept].sort(), folderOf(crawl.seedTargets[0] ?? '')));
  for (const [name, text] of files) await writeAtomically(join(out, name), (file) => pipeline(text, file));
  for (const [name, listed] of old) if (listed && !files.has(name)) await rm(join(out, name));
  const outcome = kept.length > 0 ? `keeps ${counted(kept.length, 'URL')} that it did not get` : 'may lack pages';
  if (whyPartial && (kept.length > 0 || !crawl.run?.isRecrawl))
    warn(crawl.options, `the crawl is partial, since ${whyPartial}; ${join(out, SITEMAP)} ${outcome}`);
  return Array.from(files.keys(), (name) => join(out, name));
}

function isPage(site: Site, url: string): boolean {
  const { page, hops } = site.targetOf(url);
  return page !== null && hops.length === 0;
}
