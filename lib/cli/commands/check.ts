import { namesOnlyAuditFiles } from '../../products/export/outputs.js';
import type { CommandLine, Usage } from '../command-line.js';
import { run as runCrawl } from './crawl.js';

export const usage: Usage = {
  operands: 'SEED|FOLDER... [options]',
  common: 'offline base-url format fail-on ignore baseline write'.split(' '),
  hidden:
    'Ranking Content Monitoring audit check-links fail-on-broken order lease compare keep-pages index accept accept-losses save cache warc'.split(
      ' ',
    ),
  description:
    'Checks the links, fragments, assets and markup of a site, or of its folder. Exits with 2 for an error, and writes no file unless asked.',
  epilogue: `
Examples:
  crawlrank check dist --offline                            a build, without the network
  crawlrank check dist --base-url https://example.com/      with its outside links
  crawlrank check example.com --sitemaps --write report     a live site`,
};

export async function run(line: CommandLine): Promise<number> {
  const { out, write } = { ...line.configured, ...line.given };
  line.configured = { checkLinks: true, failOn: ['error'], format: 'text', ...line.configured, ndjson: false };
  return runCrawl(line, { isCheck: true, writesOnlyNamed: out === undefined || namesOnlyAuditFiles(write) });
}
