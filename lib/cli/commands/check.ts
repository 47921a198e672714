import { namesOnlyAuditFiles } from '../../products/export/outputs.js';
import type { CommandLine, Usage } from '../command-line.js';
import { runCrawl } from './crawl.js';

export const usage: Usage = {
  operands: 'SEED|FOLDER... [options]',
  common: 'offline base-url format fail-on ignore write'.split(' '),
  description:
    'Checks the links, fragments, assets and markup of a site, or of the folder that it was built into. ' +
    'Prints what it finds, the most rank first, and exits with 2 if there is an error. It writes no file unless asked.',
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
