import { ArchivedWeb } from '../archive/archived-web.js';
import { BodyFile } from '../archive/body-file.js';
import { storeCaptures } from '../archive/stored-captures.js';
import { UrlNaming } from '../frontier/url-naming.js';
import { InputError } from '../input-error.js';
import { targetOf } from '../url/names.js';
import { readCommandLine, type Usage } from './command-line.js';
import { crawlAndConclude, prepareCrawl } from './crawl-command.js';
import { flagsOf } from './flags.js';
import { settingsOf } from './settings.js';

const USAGE: Usage = {
  command: 'import',
  operands: 'FILE.warc[.gz]... [options]',
  description:
    'Ranks the pages in WARC archives, and writes the files or the state that a crawl would. It makes no request.',
  epilogue: `
Examples:
  crawlrank import site.warc.gz --write report
  crawlrank import archives/*.warc.gz --state crawl.db --index`,
};

export async function importCommand(args: readonly string[]): Promise<number> {
  const line = await readCommandLine(USAGE, args);
  const paths = [...new Set(line.operands)];
  if (paths.length === 0) throw new InputError('import: expected WARC files, as in crawlrank import site.warc.gz');
  // A config file may also hold a crawl's limits and pace, which would leave pages out or slow the import.
  const taken = new Set<string>(flagsOf('import').map(({ setting }) => setting));
  line.configured = Object.fromEntries(Object.entries(line.configured).filter(([name]) => taken.has(name)));
  const { settings: given, terminal } = settingsOf(line, { proxy: '' });
  await prepareCrawl(given);

  const bodies = new BodyFile();
  try {
    const captures = await storeCaptures(paths, bodies, given);
    if (!captures.some(({ url, result }) => result.outcome === 'ok' && targetOf(url) !== '/robots.txt'))
      throw new InputError(`no HTML page was found in ${paths.length === 1 ? paths[0] : 'the archives'}`);
    return await crawlAndConclude(given, terminal, { purpose: 'crawl', inherits: false }, async (settings) => {
      // A state has the last word on how URLs are named.
      const naming = new UrlNaming(settings);
      settings.archive = new ArchivedWeb(captures.splice(0), bodies, (url) => naming.nameOf(url), settings);
      return { seeds: [] };
    });
  } finally {
    bodies.close();
  }
}
