import { InputError } from '../../core/input-error.js';
import { targetOf } from '../../core/url/names.js';
import { ArchivedWeb } from '../../fetch/warc/archived-web.js';
import { BodyFile } from '../../fetch/warc/body-file.js';
import { storeCaptures } from '../../fetch/warc/stored-captures.js';
import { UrlNaming } from '../../frontier/url-naming.js';
import type { CommandLine, Usage } from '../command-line.js';
import { flagsOf } from '../flags.js';
import { settingsOf } from '../settings.js';
import { crawlAndConclude, prepareCrawl } from './crawl.js';

export const usage: Usage = {
  operands: 'FILE.warc[.gz]... [options]',
  description:
    'Ranks the pages in WARC archives, and writes the files or the state that a crawl would. It makes no request.',
  epilogue: `
Examples:
  crawlrank import site.warc.gz --write report
  crawlrank import archives/*.warc.gz --state crawl.db --index`,
};

export async function run(line: CommandLine): Promise<number> {
  const paths = [...new Set(line.operands)];
  if (paths.length === 0) throw new InputError('import: expected WARC files, as in crawlrank import site.warc.gz');
  // A config file may also hold a crawl's limits and pace, which would leave pages out or slow the import.
  const taken = new Set<string>(flagsOf('import').map(({ setting }) => setting));
  line.configured = Object.fromEntries(Object.entries(line.configured).filter(([name]) => taken.has(name)));
  const { settings: given, context } = settingsOf(line, { proxy: '' });
  await prepareCrawl(given, context);

  const bodies = new BodyFile();
  try {
    const captures = await storeCaptures(paths, bodies, given);
    if (!captures.some(({ url, result }) => result.outcome === 'ok' && targetOf(url) !== '/robots.txt'))
      throw new InputError(`no HTML page was found in ${paths.length === 1 ? paths[0] : 'the archives'}`);
    return await crawlAndConclude(given, context, { purpose: 'crawl', inherits: false }, async (settings) => {
      // A state has the last word on how URLs are named.
      const naming = new UrlNaming(settings);
      context.archive = new ArchivedWeb(captures.splice(0), bodies, (url) => naming.nameOf(url), settings);
      return { seeds: [] };
    });
  } finally {
    bodies.close();
  }
}
