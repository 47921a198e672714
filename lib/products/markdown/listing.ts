// `llms.txt`, in the form of llmstxt.org.
import { slices } from '../../core/collections/lists.js';
import { hostOf } from '../../core/url/names.js';
import { type Entry, isPagePath } from './page-file.js';

export const LISTING = 'llms.txt';

const SUMMARY = '> The main content of each page as Markdown, best first by PageRank.';
const PARTIAL = 'The last crawl was partial, so pages may be missing or out of date.';
const HEAD = new RegExp(`^# .*\\n\\n${SUMMARY}\\n\\n(?:${PARTIAL}\\n\\n)?## Pages\\n\\n`);
const LINE = /^- \[(.*)\]\((\S+)\): <(\S+)>$/;

/** The format's own parser ends a title at the first closing bracket, escaped or not. */
const escaped = (text: string): string =>
  text
    .replaceAll('[', '(')
    .replaceAll(']', ')')
    .replace(/[\\`*_<>&~]/g, '\\$&');

function lineOf({ url, title, path }: Entry): string {
  return `- [${escaped(title || url)}](${path}): <${url.replace(/[<>]/g, encodeURIComponent)}>\n`;
}

/** Each site's entries are best first. */
export function* listingOf(sites: Entry[][], isPartial: boolean): Generator<string> {
  const hosts = new Set(sites.flatMap(([first]) => (first ? hostOf(first.url) : [])));
  yield `# ${escaped([...hosts].join(', ') || 'No pages')}\n\n${SUMMARY}\n\n${isPartial ? `${PARTIAL}\n\n` : ''}## Pages\n\n`;
  for (const some of slices(sites.flat())) yield some.map(lineOf).join('');
}

/** Null for a text that no version of crawlrank has written, or that somebody has added to. */
export function entriesIn(text: string): Entry[] | null {
  // Git on Windows changes the line ends of a folder that is checked in.
  const plain = text.replaceAll('\r\n', '\n');
  const head = HEAD.exec(plain)?.[0];
  if (head === undefined) return null;
  const entries: Entry[] = [];
  for (const line of plain.slice(head.length).split('\n').filter(Boolean)) {
    const [, name = '', path = '', url = ''] = LINE.exec(line) ?? [];
    if (!isPagePath(path)) return null;
    const title = name.replace(/\\(.)/g, '$1');
    entries.push({ url, title: title === url ? '' : title, path });
  }
  return entries;
}
