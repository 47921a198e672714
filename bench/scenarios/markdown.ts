import { readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ask } from '../../lib/index.js';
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
import { POSTGRESQL, PYTHON } from '../questions.js';
import type { Scenario, Figures } from '../scenario.js';

const PEER = fileURLToPath(new URL('../peers/mdream.js', import.meta.url));

/** A run in a fresh folder, which fails unless it leaves a Markdown file for every page. */
function checked(who: string, pages: number, run: (cwd: string) => Promise<Usage>): Promise<Usage> {
  return withScratch(async (cwd) => {
    const usage = await run(cwd);
    const paths = readdirSync(join(cwd, 'markdown'), { recursive: true, encoding: 'utf8' });
    expectCount(`files written by ${who}`, paths.filter((path) => path.endsWith('.md')).length, pages);
    return usage;
  });
}

/** The Python documentation as Markdown, against @mdream/js. */
export const markdownRace: Scenario = async ({ runs }) => {
  installPeers();
  const [folder, pages] = [realpathSync(unpacked(CORPORA.python)), htmlFiles('python').length];
  const mdream = (): Promise<Usage> =>
    checked('mdream', pages, (cwd) =>
      measureProgram(unpacked('usr/bin/time'), [process.execPath, PEER, folder, 'markdown'], { cwd }),
    );
  const crawlrank = (): Promise<Usage> =>
    checked('crawlrank', pages, (cwd) => measureCrawlrank([folder, '--write', 'markdown'], { cwd }));
  // This run warms the page cache.
  await crawlrank();
  const results = await interleaved(runs, [mdream, crawlrank]);
  return ['mdream', 'crawlrank'].map((who, at) => ({
    ...crawlFigures(who, pages, results[at]!),
    ratioToMdream: speedRatio(results[at]!, results[0]!),
  }));
};

/** For how many questions `ask` has a right page among its first three answers. */
export const questions: Scenario = () =>
  withScratch(async (cwd) => {
    const figures: Figures[] = [];
    for (const [corpus, asked] of [
      ['python', PYTHON],
      ['postgresql', POSTGRESQL],
    ] as const) {
      const { seconds } = await measureCrawlrank(
        [realpathSync(unpacked(CORPORA[corpus])), '--state', corpus, '--index'],
        { cwd },
      );
      const [places, start] = [[] as number[], performance.now()];
      for (const [question, ...pages] of asked) {
        const paths = (await ask(join(cwd, corpus), question, { limit: 3 })).map(({ url }) =>
          new URL(url).pathname.slice(1),
        );
        places.push(paths.findIndex((path) => pages.includes(path)));
        if (places.at(-1)! < 0) console.error(`${question} gave ${paths.join(', ')}`);
      }
      const [first, inTopThree] = [places.filter((at) => at === 0).length, places.filter((at) => at >= 0).length];
      figures.push({
        corpus,
        questions: asked.length,
        first,
        inTopThree,
        crawlSeconds: seconds,
        msEach: (performance.now() - start) / asked.length,
      });
    }
    return figures;
  });
