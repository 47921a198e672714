import { existsSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { writePieces } from '../../core/files/atomic-file.js';
import { textIfPresent } from '../../core/files/files.js';
import { counted } from '../../core/format.js';
import { InputError } from '../../core/input-error.js';
import { escapedXml, unescapedXml } from '../../core/markup.js';
import { warn } from '../../core/options/options.js';
import { isLocalhost } from '../../core/url/address.js';
import { folderOf, hostOf, originOf, targetOf } from '../../core/url/names.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import { ERROR_PAGE } from '../../crawl/finished/soft-not-found.js';
import { judgeMissing } from '../audit/missing-pages.js';
import { Site } from '../audit/site.js';

export const SITEMAP = 'sitemap.xml';

/** The limits of the sitemaps protocol. The second leaves room for the markup around the entries. */
const MAX_SITEMAP_URLS = 50_000;
const MAX_SITEMAP_LENGTH = 49 * 2 ** 20;

const MAX_URL_LENGTH = 2047;
/** A server seldom gives out what stands in a folder whose name starts with a dot. */
const HIDDEN = /\/\.[^/]/;

/** `sitemap.xml` is for the first seed's host, and each other host has a name of its own. */
const OWN_NAME = /^sitemap(?:\.[^/]+\.host)?(?:-\d+)?\.xml$/;
const partName = (stem: string, number: number): string => `${stem}-${number}.xml`;

/** RFC 3986 allows fewer characters than a browser does. */
const escapedUrl = (url: string): string =>
  originOf(url) + targetOf(url).replace(/[[\\\]^`{|}]|%(?![\da-f]{2})/gi, encodeURIComponent);

function entryOf(element: string, url: string): string {
  return `<${element}><loc>${escapedXml(url)}</loc></${element}>\n`;
}

function documentOf(element: string, entries: string[]): string[] {
  const start = `<?xml version="1.0" encoding="UTF-8"?>\n<${element} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n`;
  return [start, entries.join(''), `</${element}>\n`];
}

/** The text of each file, the index last. Its parts are said to stand in `root`. */
export function sitemapFiles(
  urls: readonly string[],
  root: string,
  stem = 'sitemap',
): [name: string, text: string[]][] {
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
  if (parts.length === 1) return [[`${stem}.xml`, documentOf('urlset', parts[0]!)]];
  const files = parts.map((part, at): [string, string[]] => [partName(stem, at + 1), documentOf('urlset', part)]);
  const entries = files.map(([name]) => entryOf('sitemap', root + name));
  return [...files, [`${stem}.xml`, documentOf('sitemapindex', entries)]];
}

/** The names of the sitemap files that a folder holds. */
function namesIn(out: string): string[] {
  const names = existsSync(out) ? readdirSync(out).filter((name) => OWN_NAME.test(name)) : [];
  // Parts are numbered from 1, so `sitemap-0.xml` or `sitemap-2024.xml` is another tool's.
  const hasEarlierPart = (name: string): boolean =>
    names.includes(name.replace(/\d+(?=\.xml$)/, (part) => String(Number(part) - 1)));
  return names.filter((name) => !/-(?!1\.)\d+\.xml$/.test(name) || hasEarlierPart(name)).sort();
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
  return isWrittenAs('sitemapindex', 'sitemap', urls) && urls.every((url, at) => url.endsWith(partName('', at + 1)))
    ? []
    : null;
}

export function foreignSitemap(out: string): string | undefined {
  return namesIn(out)
    .map((name) => join(out, name))
    .find((path) => urlsIn(path) === null);
}

/** A page that is indexable only where it is published has its URL there. A folder's own stand-in URL is never listed. */
function listedUrls(site: Site): string[] {
  const pages = site.pages.filter((page) => site.isIndexable(page) && !ERROR_PAGE.test(page.url));
  const urls = pages.map(({ url, facts }) => {
    const [own, folder] = [facts!.canonical || url, site.folders.at(facts!.canonical || url)];
    if (!folder || site.options.baseUrl !== undefined || !isLocalhost(hostOf(own))) return own;
    const base = pages.find((page) => folder.has(page.url) && site.publishedBaseOf(page));
    if (!base)
      throw new InputError('a sitemap lists published URLs; say with --base-url where the folder is published');
    return site.publishedBaseOf(base) + own.slice(folder.base.length);
  });
  return urls
    .filter((url) => !HIDDEN.test(targetOf(url)))
    .map(escapedUrl)
    .filter((url) => url.length <= MAX_URL_LENGTH);
}

/** A URL of the last sitemap leaves it only on evidence. */
export async function writeSitemap(crawl: FinishedCrawl, out: string): Promise<string[]> {
  const site = await Site.of(crawl);
  const urls = new Set(listedUrls(site));
  const publishedHosts = new Set([...urls].filter((url) => !site.isInScope(url)).map(hostOf));
  const old = new Map(namesIn(out).map((name) => [name, urlsIn(join(out, name))]));
  const isOfSite = (url: string): boolean => site.isInScope(url) || publishedHosts.has(hostOf(url));
  const earlier = [...old.values()].flatMap((listed) => listed ?? []).filter(isOfSite);
  const missing = earlier.filter((url) => !urls.has(url) && !isPage(site, url));
  const { gone, whyPartial } = await judgeMissing(site, { count: earlier.length, missing }, join(out, SITEMAP));
  const kept = whyPartial ? earlier.filter((url) => !urls.has(url)) : missing.filter((url) => !gone.has(url));

  const all = [...urls, ...kept].sort();
  const [seed = ''] = crawl.seedTargets;
  const hosts = new Set(all.map(hostOf));
  const firstHost = hosts.has(hostOf(seed)) || hosts.size === 0 ? hostOf(seed) : [...hosts][0]!;
  const files = new Map(
    [...new Set([firstHost, ...hosts])].flatMap((host) => {
      const own = all.filter((url) => hostOf(url) === host);
      const root = host === hostOf(seed) ? folderOf(seed) : `${originOf(own[0]!)}/`;
      return sitemapFiles(own, root, host === firstHost ? 'sitemap' : `sitemap.${host.replace(/[^\w.-]/g, '_')}.host`);
    }),
  );
  for (const [name, text] of files) await writePieces(join(out, name), text);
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
