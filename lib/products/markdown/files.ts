import { existsSync } from 'node:fs';
import { rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { slices } from '../../core/collections/lists.js';
import { markdownOf } from '../../core/facts/content.js';
import { makeFolder, textIfPresent, writeWhole } from '../../core/files/files.js';
import { counted, formatCount } from '../../core/format.js';
import { sha256 } from '../../core/hashes.js';
import { type Looks, mergedPages } from '../../core/http/plausibility.js';
import { warn } from '../../core/options/options.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import { SiteContent } from '../../crawl/finished/site-content.js';
import { targetsOf } from '../../graph/storage/digraph.js';
import { foreignFile, judgeMissing } from '../audit/missing-pages.js';
import { Site } from '../audit/site.js';
import { LISTING, listingOf } from './listing.js';
import { markdownNames } from './names.js';
import { type Entry, FOLDER, fileText, isOurPageFile } from './page-file.js';
import {
  type Holdings,
  type Recorded,
  readHoldings,
  type SiteRecord,
  seedNames,
  writeRecord,
  writeIfChanged,
} from './records.js';

interface CurrentPage {
  url: string;
  title: string;
  rank: string;
  looks: Looks;
}

const shortHash = (data: string | Buffer): string => sha256(data).toString('base64url').slice(0, 16);

/** The best first. */
async function pagesOf({ store, pageRanks: ranking }: FinishedCrawl): Promise<CurrentPage[]> {
  const { graph, order } = ranking;
  const pages: CurrentPage[] = [];
  for (const nodes of slices(order)) {
    const urls = graph.names.of(nodes);
    for (const [at, { title, hash }] of (await store.figures(urls)).entries()) {
      const targets = Array.from(targetsOf(graph, nodes[at]!), (target) => graph.names.at(target));
      const bytes = Buffer.from(hash, 'hex');
      const looks = { hash: hash && shortHash(bytes), outline: shortHash([title, ...targets].join('\n')) };
      pages.push({ url: urls[at]!, title, rank: ranking.printed(nodes[at]!), looks });
    }
  }
  return pages;
}

/** A record is this run's if the run has all its seeds, so that adding seeds to a state loses track of no file. */
function divided(
  { records, unrecorded }: Holdings,
  site: Site,
): { own: SiteRecord[]; mine: Recorded[]; theirs: Entry[][] } {
  const seeds = new Set(seedNames(site.crawl.seeds));
  const own = records.filter((record) => record.seeds.every((seed) => seeds.has(seed)));
  const others = records.filter((record) => !own.includes(record));
  return {
    own,
    mine: [...own.flatMap(({ entries }) => entries), ...unrecorded.filter(({ url }) => site.isInScope(url))],
    theirs: [...others.map(({ entries }) => entries), unrecorded.filter(({ url }) => !site.isInScope(url))],
  };
}

async function removeFile(out: string, { path }: Entry): Promise<void> {
  const text = textIfPresent(join(out, path));
  if (text === null || !isOurPageFile(text)) return;
  await rm(join(out, path));
  try {
    for (let folder = dirname(path); folder !== FOLDER; folder = dirname(folder)) await rmdir(join(out, folder));
  } catch {
    // The folder holds more.
  }
}

/** Returns by URL what the files now hold, and the first path at which somebody else's file was in the way. */
async function writePages(
  crawl: FinishedCrawl,
  out: string,
  planned: Map<string, Recorded & CurrentPage>,
  earlier: Map<string, Recorded>,
): Promise<{ written: Map<string, Recorded>; foreign?: string }> {
  const temporary = join(out, `.${FOLDER}.${process.pid}-00000000.tmp`);
  const written = new Map<string, Recorded>();
  let foreign: string | undefined;
  const content = await SiteContent.of(crawl);
  for (const [url, { rank, ...entry }] of [...planned].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const { blocks, incomplete } = content.at(url);
    if (written.size % 100 === 0)
      crawl.options.onProgress?.(`Writing Markdown: ${formatCount(written.size)} of ${formatCount(planned.size)}`);
    const path = join(out, entry.path);
    const [old, before] = [textIfPresent(path), earlier.get(url)];
    if (old !== null && !isOurPageFile(old) && !crawl.options.overwrite) {
      foreign ??= path;
    } else if (incomplete && old && !(incomplete === 'rendering' && before?.isPartial)) {
      written.set(url, { ...entry, ...before, path: entry.path });
    } else if (incomplete !== 'conversion') {
      const text = fileText(entry, rank, markdownOf(blocks));
      makeFolder(dirname(path));
      // Not flushed as the other files are: that would take longer than making them.
      if (text !== old) await writeWhole(path, temporary, text);
      written.set(url, incomplete ? { ...entry, isPartial: true } : entry);
    }
  }
  return { written, foreign };
}

/** Each file once, and the sites in an order that does not depend on which ran last. */
function listed(out: string, mine: Entry[], theirs: Entry[][]): Entry[][] {
  const paths = new Set(mine.map(({ path }) => path));
  const isListable = ({ path }: Entry): boolean => paths.size < paths.add(path).size && existsSync(join(out, path));
  const sites = [mine, ...theirs.map((entries) => entries.filter(isListable))].filter(({ length }) => length > 0);
  return sites.sort(([a], [b]) => (a!.url < b!.url ? -1 : 1));
}

/**
 * Writes a file for each page, and then their listing. The record names every file before it is made and until it is
 * removed, so after a kill or a full disk the next run finds them all.
 */
export async function writeMarkdown(crawl: FinishedCrawl, out: string): Promise<string[]> {
  const [content, site, withCopies] = [await SiteContent.of(crawl), await Site.of(crawl), await pagesOf(crawl)];
  const pages = withCopies.filter(({ url }) => !content.isLeftOut(url));
  const { own, mine, theirs } = divided(readHoldings(out), site);
  const present = mine.filter(({ path }) => existsSync(join(out, path)));
  const earlier = new Map(present.map((entry) => [entry.url, entry]));
  const urls = new Set(withCopies.map(({ url }) => url));
  const transitions = withCopies.flatMap(({ url, looks }) => {
    const entry = earlier.get(url);
    return entry ? { before: entry.looks ?? { hash: '', outline: entry.title }, after: looks } : [];
  });
  const missing = [...earlier.keys()].filter((url) => !urls.has(url));
  const losses = { count: earlier.size, missing, merged: mergedPages(transitions)[0]?.length };
  const { gone, whyPartial } = await judgeMissing(site, losses, join(out, FOLDER, '/'));

  const kept = missing.filter((url) => !gone.has(url)).map((url) => earlier.get(url)!);
  const reserved = [...kept, ...theirs.flat().filter(({ url }) => !urls.has(url))];
  const names = markdownNames(
    pages.map(({ url }) => url),
    reserved.map(({ path }) => path.slice(FOLDER.length + 1)),
  );
  const planned = new Map(pages.map((page, at) => [page.url, { ...page, path: `${FOLDER}/${names[at]}` }]));
  const seeds = seedNames(crawl.seeds);
  const coming = [...planned.values()].filter(({ url, path }) => earlier.get(url)?.path !== path);
  if (coming.length > 0 || own.length !== 1 || own[0]!.seeds.join() !== seeds.join())
    await writeRecord(
      out,
      { seeds, entries: [...present, ...coming.map(({ url, title, path }) => ({ url, title, path }))] },
      own,
    );

  const staying = new Set([...planned.values(), ...kept, ...theirs.flat()].map(({ path }) => path));
  // First, since on some systems a new name may differ from an old one only in case.
  for (const entry of present) if (!staying.has(entry.path)) await removeFile(out, entry);
  const { written, foreign } = await writePages(crawl, out, planned, earlier);
  const entries = [...pages.flatMap(({ url }) => written.get(url) ?? []), ...kept];
  // A recrawl's stored pages stand, so it lacks none of them.
  const isPartial = whyPartial !== null && (kept.length > 0 || !crawl.run?.isRecrawl);
  // Another site's run may have ended meanwhile.
  const sites = listed(out, entries, divided(readHoldings(out), site).theirs);
  await writeIfChanged(join(out, LISTING), [...listingOf(sites, isPartial)]);
  await writeRecord(out, { seeds, entries });

  if (whyPartial && kept.length > 0)
    warn(
      crawl.options,
      `the crawl is partial, since ${whyPartial}; ${join(out, FOLDER, '/')} keeps the files of ${counted(kept.length, 'page')} that it did not get`,
    );
  if (foreign) throw foreignFile(foreign);
  return [join(out, FOLDER, '/'), join(out, LISTING)];
}
