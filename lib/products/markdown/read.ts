// One page or one section as Markdown, from the web or from a state.
import { unescape } from 'node:querystring';
import { type Block, type Content, factOptionsOf, markdownOf } from '../../core/facts/content.js';
import { InputError } from '../../core/input-error.js';
import type { CrawlOptions } from '../../core/options/options.js';
import { quoted } from '../../core/printable.js';
import type { Page } from '../../core/records.js';
import { withoutAnchor } from '../../core/url/names.js';
import { notASeed } from '../../core/url/seed.js';
import { crawlWithin } from '../../crawl/crawl.js';
import { type FinishedCrawl, pageUrlIn } from '../../crawl/finished/finished-crawl.js';
import { SiteContent } from '../../crawl/finished/site-content.js';
import { causeInWords } from '../../crawl/finished/verdict.js';
import { holdingsOf } from '../../store/sql/kept-pages.js';
import { refusal } from '../../store/state-name.js';

export interface Excerpt extends Pick<Page, 'incomplete'> {
  /** Where the redirects ended, with the fragment that was asked for. */
  url: string;
  title: string;
  markdown: string;
}

const SECTIONS_NAMED = 12;

const plain = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** A heading's section has those below it. Any other place runs to the next heading, or to the next term if it is one. */
function sectionAt(blocks: readonly Block[], url: string, fragment: string): readonly Block[] {
  const name = unescape(fragment);
  let start = blocks.findIndex(({ ids }) => ids?.includes(name) || ids?.includes(fragment));
  if (start < 0) start = blocks.findIndex(({ heading }) => heading && plain(heading.title) === plain(name));
  if (start < 0) {
    const anchors = blocks.flatMap(({ heading }) => (heading ? `#${heading.anchor ?? heading.title}` : []));
    const known =
      anchors.length === 0
        ? ''
        : `; it has ${anchors.slice(0, SECTIONS_NAMED).join(', ')}${anchors.length > SECTIONS_NAMED ? ' and more' : ''}`;
    throw new InputError(`${url} has no section ${quoted(name)}${known}`);
  }
  const { heading: own, isTerm } = blocks[start]!;
  const isEnd = ({ heading, isTerm: isNextTerm }: Block, at: number): boolean =>
    at > start &&
    (heading ? heading.level <= (own?.level ?? 6) : Boolean(isTerm && isNextTerm && !blocks[at - 1]!.isTerm));
  const end = blocks.findIndex(isEnd);
  return blocks.slice(start, end < 0 ? undefined : end);
}

function excerptOf(
  page: Pick<Page, 'url' | 'title' | 'incomplete'>,
  blocks: readonly Block[],
  written: string,
): Excerpt {
  const { url, title, incomplete } = page;
  if (incomplete === 'conversion') throw new InputError(`${url} could not be converted to Markdown`);
  const fragment = written.slice(withoutAnchor(written).length + 1);
  const markdown = markdownOf(fragment === '' ? blocks : sectionAt(blocks, url, fragment));
  return { url: fragment === '' ? url : `${url}#${fragment}`, title, markdown, incomplete };
}

/** It follows redirects and keeps to robots.txt, like any crawl. */
export async function readFromWeb(written: string, options: CrawlOptions): Promise<Excerpt> {
  const only: CrawlOptions = {
    ...options,
    ...factOptionsOf(options),
    scope: 'all',
    maxDepth: 0,
    threads: 1,
    patienceMs: 0,
  };
  let last: (Page & { content?: Content }) | undefined;
  for await (const page of crawlWithin(withoutAnchor(written), only, { spooledFacts: ['content'] }))
    if (last?.outcome !== 'ok') last = page;
  if (!last) throw new InputError(notASeed(written));
  if (last.outcome !== 'ok') throw new InputError(`${last.url}: ${causeInWords(last)}`);
  return excerptOf(last, last.content!.blocks, written);
}

export async function readFromState(crawl: FinishedCrawl, written: string): Promise<Excerpt> {
  const { sql } = crawl.state!;
  const url = pageUrlIn(crawl, written);
  if (!url)
    throw refusal(
      sql,
      `it has no page ${withoutAnchor(written)}; to see why, run: crawlrank why ${sql.name} ${withoutAnchor(written)}`,
    );
  if (!(await holdingsOf(sql, [url], false)).get(url)!.hasBody)
    throw refusal(
      sql,
      `its pages were not kept; crawl with --keep-pages, or run: crawlrank recrawl ${sql.name} --all --keep-pages`,
    );
  const { blocks, incomplete } = (await SiteContent.around(crawl, url)).at(url);
  return excerptOf({ ...(await crawl.store.rows([url]))[0]!, incomplete }, blocks, written);
}
