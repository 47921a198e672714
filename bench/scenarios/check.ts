import { linkSync, mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { CORPORA, FOLDER, htmlFiles, unpacked } from '../debian.js';
import {
  countLines,
  crawlFigures,
  expectCount,
  interleaved,
  measureCrawlrank,
  measureProgram,
  speedRatio,
  type Usage,
  withScratch,
} from '../measure.js';
import type { Scenario } from '../scenario.js';

/** Both exit with 2, since the corpus has broken links. */
const STATUSES = [2];
const COPIES = 10;

export const jdkFolder = (): string => realpathSync(unpacked(CORPORA.jdk));

/** A run that also lists the pages that it read, so that one which passes over some fails. */
async function check(folder: string, pages: number, cwd: string): Promise<Usage> {
  const usage = await measureCrawlrank(['check', folder, '--offline', '--write', 'facts'], { cwd, statuses: STATUSES });
  expectCount('pages checked', await countLines(join(cwd, 'facts.csv'), /^http:/), pages);
  return usage;
}

/** The JDK's folder, against lychee. */
export const checkRace: Scenario = ({ runs }) =>
  withScratch(async (cwd) => {
    const [folder, pages] = [jdkFolder(), htmlFiles('jdk').length];
    const command = [process.env.LYCHEE ?? 'lychee', '--offline', '--include-fragments', '--no-progress'];
    const lychee = (): Promise<Usage> =>
      measureProgram(unpacked('usr/bin/time'), [...command, '--root-dir', folder, `${folder}/**/*.html`], {
        cwd,
        statuses: STATUSES,
      });
    // This run warms the page cache.
    await check(folder, pages, cwd);
    const results = await interleaved(runs, [lychee, () => check(folder, pages, cwd)]);
    return ['lychee', 'crawlrank'].map((who, at) => ({
      ...crawlFigures(who, pages, results[at]!),
      ratioToLychee: speedRatio(results[at]!, results[0]!),
    }));
  });

/** Hard links take no room, but have to be on the corpus's own file system. */
export function linkCopies(folder: string, into: string, count: number): void {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  for (let copy = 0; copy < count; copy++)
    for (const { parentPath, name } of files) {
      const path = join(into, String(copy), relative(folder, parentPath), name);
      mkdirSync(dirname(path), { recursive: true });
      linkSync(join(parentPath, name), path);
    }
}

/** The JDK's folder once, and ten times side by side, where every page is also a duplicate. */
export const checkScale: Scenario = ({ runs }) => {
  const [folder, pages] = [jdkFolder(), htmlFiles('jdk').length];
  return withScratch(async (cwd) => {
    const counts = [1, COPIES];
    for (const count of counts) linkCopies(folder, join(cwd, `site${count}`), count);
    const results = await interleaved(
      runs,
      counts.map((count) => () => check(`site${count}`, pages * count, cwd)),
    );
    return counts.map((count, at) => ({
      ...crawlFigures(`${count} x JDK`, pages * count, results[at]!),
      timesAsLong: speedRatio(results[0]!, results[at]!),
    }));
  }, FOLDER);
};
