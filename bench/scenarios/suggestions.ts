import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseFile } from 'fast-csv';
import { CORPORA, FOLDER, htmlFiles, unpacked } from '../debian.js';
import { crawlFigures, interleaved, measureCrawlrank, speedRatio, type Usage, withScratch } from '../measure.js';
import type { Figures, Scenario } from '../scenario.js';

const BASE = 'http://localhost/';
/** A paragraph runs to its end tag, or to the next block. */
const PARAGRAPH = /<p[\s>][^]*?(?=<\/?(?:p|div|ul|ol|dl|li|dd|td|table|pre|blockquote|h\d)[\s>])/gi;
const LINK = /<a\s[^>]*?href=["']([^"']*)["'][^>]*>([^]*?)<\/a>/gi;
const WANTED_PRECISION = 0.8;

const pageAt = (href: string, base: string): string =>
  (URL.parse(href, base)?.href ?? '').replace(/#.*/, '').replace(/\/index\.html$/, '/');

/** Writes a copy of the corpus in which every tenth page has no links in its paragraphs. Returns those pages, each with the pages that it lost. */
function writeHeldOut(corpus: keyof typeof CORPORA, folder: string): Map<string, Set<string>> {
  const files = htmlFiles(corpus);
  const pages = new Set(files.map(({ path }) => pageAt(path, BASE)));
  const held = new Map<string, Set<string>>();
  for (const [at, file] of files.entries()) {
    const [url, lost] = [pageAt(file.path, BASE), new Set<string>()];
    let html = file.read().toString('latin1');
    if (at % 10 === 5) {
      const unlinked = (_: string, href: string, text: string): string => (lost.add(pageAt(href, url)), text);
      html = html.replace(PARAGRAPH, (paragraph) => paragraph.replace(LINK, unlinked));
      // No link is suggested to a page that the rest of the content still links to, so neither are those expected.
      const left = new Set(Array.from(html.matchAll(LINK), ([, href]) => pageAt(href!, url)));
      held.set(
        url,
        new Set([...lost].filter((it) => it !== url && pages.has(it)).map((it) => (left.has(it) ? `still ${it}` : it))),
      );
    }
    mkdirSync(dirname(join(folder, file.path)), { recursive: true });
    writeFileSync(join(folder, file.path), html, 'latin1');
  }
  return held;
}

/** Takes the links out of the paragraphs of every tenth page, and counts how many come back. */
export const heldOutLinks: Scenario = async () => {
  const figures: Figures[] = [];
  for (const corpus of ['postgresql', 'python', 'sqlite'] as const)
    await withScratch(async (cwd) => {
      const held = writeHeldOut(corpus, join(cwd, 'site'));
      await measureCrawlrank(['site', '--write', 'suggestions'], { cwd });
      const rows = (await parseFile(join(cwd, 'suggestions.csv'), { headers: true }).toArray()) as Record<
        string,
        string
      >[];
      const judged = rows
        .flatMap(({ source, target, confidence }) => {
          const [lost, page] = [held.get(pageAt(source!, BASE)), pageAt(target!, BASE)];
          return lost && !lost.has(`still ${page}`) ? { confidence: Number(confidence), isRight: lost.has(page) } : [];
        })
        .sort((a, b) => b.confidence - a.confidence);
      const links = [...held.values()].flatMap((lost) => [...lost]).filter((it) => !it.startsWith('still')).length;
      let [right, rightAtPrecision] = [0, 0];
      for (const [at, { isRight }] of judged.entries())
        if ((right += Number(isRight)) >= WANTED_PRECISION * (at + 1)) rightAtPrecision = right;
      const meanConfidence = judged.reduce((sum, it) => sum + it.confidence, 0) / judged.length;
      figures.push({
        corpus,
        links,
        precision: right / judged.length,
        meanConfidence,
        recall: right / links,
        recallAtPrecision: rightAtPrecision / links,
        suggestionsInAll: rows.length,
      });
    });
  return figures;
};

/** The JDK's folder with suggestions and with words, and then ten copies of it. */
export const suggestionsScale: Scenario = ({ runs }) =>
  withScratch(async (cwd) => {
    const [folder, files] = [realpathSync(unpacked(CORPORA.jdk)), htmlFiles('jdk')];
    const run = (site: string, output: string) => (): Promise<Usage> =>
      measureCrawlrank([site, '--write', output], { cwd });
    const [words, once] = await interleaved(runs, [run(folder, 'words'), run(folder, 'suggestions')]);
    for (let copy = 0; copy < 10; copy++)
      for (const page of files) {
        const file = join(cwd, 'ten', String(copy), page.path);
        mkdirSync(dirname(file), { recursive: true });
        // Pages with the same bytes would be read as one.
        writeFileSync(file, Buffer.concat([page.read(), Buffer.from(`<!-- ${copy} -->`)]));
      }
    const ten = await run('ten', 'suggestions')();
    return [
      crawlFigures('words', files.length, words!),
      { ...crawlFigures('suggestions', files.length, once!), timesAsLong: speedRatio(words!, once!) },
      { ...crawlFigures('ten copies', 10 * files.length, [ten]), timesAsLong: speedRatio([once![0]!], [ten]) },
    ];
  }, FOLDER);
