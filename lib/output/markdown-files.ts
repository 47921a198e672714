import { writeFileSync } from 'node:fs';
import { readFile, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { slices } from '../collections/slices.js';
import { makeFolder, replaceFile } from '../files.js';
import type { RankedCrawl } from '../results/ranked-crawl.js';
import { hostOf } from '../url/names.js';
import { writeAtomically } from './atomic-file.js';
import { markdownNames } from './markdown-names.js';

const FOLDER = 'markdown';
const START = '---\nurl: ';
const LISTED = /\]\((markdown(?:\/[^./\\()\s][^/\\()\s]*)+\.md)\)/g;

interface Entry {
  url: string;
  title: string;
  rank: string;
  path: string;
}

/** The pages, best first. */
async function entriesOf({ store, pages }: RankedCrawl): Promise<Entry[]> {
  const urls = pages.graph.names.of(pages.order);
  const names = markdownNames(urls);
  const titles: string[] = [];
  for (const some of slices(urls)) for (const { title } of await store.rows(some)) titles.push(title);
  return urls.map((url, at) => ({
    url,
    title: titles[at]!,
    rank: pages.printed(pages.order[at]!),
    path: `${FOLDER}/${names[at]}`,
  }));
}

/** A string in JSON is one in YAML too, but for the characters that YAML takes for line breaks or refuses. */
function yaml(text: string): string {
  return JSON.stringify(text).replace(/[\u2028\u2029\ufffe\uffff]/g, (it) => `\\u${it.charCodeAt(0).toString(16)}`);
}

function fileText({ url, title, rank }: Entry, markdown: string): string {
  return `${START}${yaml(url)}\ntitle: ${yaml(title)}\npagerank: ${rank || 'null'}\n---\n\n${markdown}\n`;
}

const escaped = (text: string): string => text.replace(/[\\`*_[\]<>&~]/g, '\\$&');

/** In the form of llmstxt.org. */
function* listing(entries: Entry[]): Generator<string> {
  yield `# ${escaped(entries[0] ? hostOf(entries[0].url) : 'No pages')}\n\n> The main content of each page as Markdown, best first by PageRank.\n\n## Pages\n\n`;
  for (const some of slices(entries))
    yield some
      .map(
        ({ url, title, path }) =>
          `- [${escaped(title || url)}](${path}): <${url.replace(/[<>]/g, encodeURIComponent)}>\n`,
      )
      .join('');
}

/** Removes the files of pages that are gone. It touches only what the last listing names, and what starts as our files do. */
async function removeStale(out: string, lastListing: string, entries: Entry[]): Promise<void> {
  const current = new Set(entries.map(({ path }) => path));
  for (const [, path] of lastListing.matchAll(LISTED)) {
    const file = join(out, path!);
    if (current.has(path!) || !(await readFile(file, 'utf8').catch(() => '')).startsWith(START)) continue;
    await rm(file);
    await rmdir(dirname(file)).catch(() => {});
  }
}

/** Writes a file for each page, and then their listing at `path`. Returns the folder. */
export async function writeMarkdown(crawl: RankedCrawl, path: string): Promise<string> {
  const out = dirname(path);
  const entries = await entriesOf(crawl);
  // First, since on some systems a new name may differ from an old one only in case.
  await removeStale(out, await readFile(path, 'utf8').catch(() => ''), entries);
  const byUrl = new Map(entries.map((entry) => [entry.url, entry]));
  const temporary = join(out, `.${FOLDER}.${process.pid}-00000000.tmp`);
  for await (const { url, markdown = '' } of crawl.markdown!) {
    const entry = byUrl.get(url);
    if (!entry) continue;
    makeFolder(dirname(join(out, entry.path)));
    // Not flushed as the other files are: that would take longer than making them.
    writeFileSync(temporary, fileText(entry, markdown));
    await replaceFile(temporary, join(out, entry.path));
  }
  await writeAtomically(path, (file) => pipeline(listing(entries), file));
  return join(out, FOLDER, '/');
}
