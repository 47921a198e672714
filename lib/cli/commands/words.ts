import { appendFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { writePieces } from '../../core/files/atomic-file.js';
import { explaining } from '../../core/files/file-errors.js';
import { InputError } from '../../core/input-error.js';
import type { Meter } from '../../core/meter.js';
import { listOf } from '../../core/options/rules.js';
import type { Page } from '../../core/records.js';
import { withFolders } from '../../frontier/seeds/folder-seeds.js';
import { type WordCount, WordCounts } from '../../products/words/word-counts.js';
import { MemoryStore } from '../../store/memory/memory-store.js';
import type { CommandLine, Usage } from '../command-line.js';
import { prepareFolder } from '../files.js';
import type { Settings } from '../flags.js';
import { Interruption } from '../interruption.js';
import { monitoring } from '../monitoring.js';
import { runStages } from '../run-stages.js';
import { settingsOf } from '../settings.js';
import { printData } from '../stdout.js';
import { readWordsConfig, type WordsConfig } from '../words-config.js';

export const usage: Usage = {
  operands: 'CONFIG.json [options]',
  description: 'Crawls as the file describes, and prints the most popular words as JSON. Flags win over the file.',
  epilogue: `
A CONFIG.json, whose maxDepth counts the start pages as 1, where --max-depth counts them as 0:
  { "startPages": ["https://example.com/"], "maxDepth": 2, "timeoutSeconds": 30, "popularWordCount": 10 }`,
};

function crawlSettings(config: WordsConfig): Settings {
  const maxTimeMs = config.timeoutSeconds * 1000;
  const { concurrency, maxDepth } = config;
  // As in the Java crawler, a request has the crawl's time as its own.
  return { scope: 'all', concurrency, maxDepth: maxDepth - 1, maxTimeMs, timeoutMs: maxTimeMs };
}

/** Written by hand, since an object would move keys such as `2024` to the front. */
function resultJson(words: WordCount[], urlsVisited: number): string {
  const counts = words.map(({ word, count }) => `${JSON.stringify(word)}: ${count}`);
  return `{"wordCounts": {${counts.join(', ')}}, "urlsVisited": ${urlsVisited}}\n`;
}

function profileText(date: Date, { stageMs, elapsedMs }: Meter): string {
  const { fetch, extract, store, words } = stageMs;
  const times = Object.entries({ fetch, extract, store, words, 'the whole run': elapsedMs });
  return `Run at ${date.toUTCString()}\n${times.map(([stage, ms]) => `${stage} took ${ms.toFixed(1)} ms\n`).join('')}\n`;
}

export async function run(line: CommandLine): Promise<number> {
  const date = new Date();
  if (line.operands.length !== 1) throw new InputError('words: expected one file, as in crawlrank words config.json');
  const config = await readWordsConfig(line.operands[0]!, settingsOf(line).settings.onWarning!);
  const { settings, terminal, context } = settingsOf(line, {
    ...crawlSettings(config),
    state: undefined,
    ndjson: false,
  });
  context.namedSeeds = config.startPages;
  // As in the Java crawler, a request that has started may finish.
  context.graceMs = Infinity;
  const { resultPath, profileOutputPath } = config;
  for (const [key, path] of Object.entries({ resultPath, profileOutputPath })) {
    if (path !== '') await prepareFolder(key, dirname(path), [basename(path)]);
  }

  const counts = new WordCounts();
  function count({ text }: Page): void {
    const start = performance.now();
    counts.add(text!);
    context.meter.stageMs.words += performance.now() - start;
  }
  const interruption = new Interruption(terminal);
  let urlsVisited = 0;
  if (settings.maxDepth! < 0) {
    terminal.warn('maxDepth is 0, so no page is visited; the start pages are at depth 1');
  } else {
    const exclude = [...listOf(settings.exclude), ...config.ignoredUrls];
    const [seeds, crawling] = withFolders(config.startPages, { ...settings, exclude, audit: false });
    const stages = {
      store: new MemoryStore(),
      settings: crawling,
      context,
      stopped: interruption.signal,
      factReader: { names: ['text'] as const, add: count },
    };
    urlsVisited = (await monitoring(crawling, context, () => runStages(seeds, stages))).tried;
  }

  const result = resultJson(counts.ranked(config.ignoredWords).slice(0, config.popularWordCount), urlsVisited);
  const profile = profileText(date, context.meter);
  if (resultPath === '') await printData(result);
  else await explaining(`cannot write ${resultPath}`, () => writePieces(resultPath, [result]));
  if (profileOutputPath === '') await printData(profile);
  else await explaining(`cannot write ${profileOutputPath}`, () => appendFile(profileOutputPath, profile));
  return interruption.exitStatus ?? 0;
}
