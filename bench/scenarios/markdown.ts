import { readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CORPORA, htmlFiles, unpacked } from '../debian.js';
import {
  crawlFigures,
  expectCount,
  interleaved,
  measureCrawlrank,
  measureProgram,
  speedRatio,
  type Usage,
  withScratch,
} from '../measure.js';
import { installPeers } from '../peers/install.js';
import type { Scenario } from '../scenario.js';

const PEER = fileURLToPath(new URL('../peers/readability.js', import.meta.url));

/** A run in a fresh folder, which fails unless it leaves a Markdown file for every page. */
function checked(who: string, pages: number, run: (cwd: string) => Promise<Usage>): Promise<Usage> {
  return withScratch(async (cwd) => {
    const usage = await run(cwd);
    const paths = readdirSync(join(cwd, 'markdown'), { recursive: true, encoding: 'utf8' });
    expectCount(`files written by ${who}`, paths.filter((path) => path.endsWith('.md')).length, pages);
    return usage;
  });
}

/** The Python documentation as Markdown, against jsdom, Readability and turndown. */
export const markdownRace: Scenario = async ({ runs }) => {
  installPeers();
  const [folder, pages] = [realpathSync(unpacked(CORPORA.python)), htmlFiles('python').length];
  const readability = (): Promise<Usage> =>
    checked('Readability', pages, (cwd) =>
      measureProgram(unpacked('usr/bin/time'), [process.execPath, PEER, folder, 'markdown'], { cwd }),
    );
  const crawlrank = (): Promise<Usage> =>
    checked('crawlrank', pages, (cwd) => measureCrawlrank([folder, '--write', 'markdown'], { cwd }));
  // This run warms the page cache.
  await crawlrank();
  const results = await interleaved(runs, [readability, crawlrank]);
  return ['Readability', 'crawlrank'].map((who, at) => ({
    ...crawlFigures(who, pages, results[at]!),
    ratioToReadability: speedRatio(results[at]!, results[0]!),
  }));
};
