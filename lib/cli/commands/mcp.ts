import { once } from 'node:events';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { listOf } from '../../core/options/rules.js';
import { Access } from '../../products/mcp/access.js';
import { serveTools } from '../../products/mcp/server.js';
import { Sites } from '../../products/mcp/sites.js';
import type { CommandLine, Usage } from '../command-line.js';
import { argumentsOf, flagsOf } from '../flags.js';
import { Interruption } from '../interruption.js';
import { settingsOf } from '../settings.js';

const MOST_PAGES = 5000;
const OWN_FLAGS = ['allow', 'cache-dir', 'max-pages', 'log', 'config'];

export const usage: Usage = {
  operands: '[STATE...] [options]',
  description:
    'Serves the Model Context Protocol on stdin and stdout, so that an agent can crawl, question and audit sites. ' +
    `A tool call opens no private address or folder unless --allow names it, and crawls ${MOST_PAGES} pages at most unless --max-pages says otherwise.`,
  common: ['allow', 'cache-dir', 'max-pages', 'header', 'render'],
};

export async function run(line: CommandLine): Promise<number> {
  const { settings, terminal } = settingsOf(line);
  const { allow, cacheDir, maxPages = MOST_PAGES } = settings;
  const passed = flagsOf('mcp').filter(({ name }) => !OWN_FLAGS.includes(name));
  const access = new Access(
    listOf(allow),
    Object.fromEntries(passed.map(({ setting }) => [setting, settings[setting]])),
  );
  const folder = cacheDir ?? join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'crawlrank');
  const sites = new Sites(line.operands, resolve(folder), (options) => argumentsOf(passed, options));
  // A state that cannot be read is the user's to mend, before any agent relies on it.
  for (const site of sites.all) await site.status();

  const server = serveTools({ sites, access, maxPages });
  const interruption = new Interruption(terminal, 'Stopping.');
  process.on('exit', () => void sites.stop()).on('SIGHUP', () => process.exit(129));
  await Promise.race([once(process.stdin, 'close'), once(process.stdin, 'end'), once(interruption.signal, 'abort')]);
  await Promise.all([server.close(), sites.stop()]);
  return interruption.exitStatus ?? 0;
}
