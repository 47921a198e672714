import { InputError } from '../input-error.js';
import { ARGUMENTS_VARIABLE } from '../ui/protocol.js';
import { flagIn } from './flag-in.js';
import { chooseLogFormat } from './json-log.js';
import type { COMMANDS } from './operands.js';
import { Terminal } from './terminal.js';
import { tuneProcess } from './tuning.js';

type Command = (args: readonly string[]) => Promise<number>;

// Each command loads only its own code.
const LOADERS: Record<(typeof COMMANDS)[number], () => Promise<Command>> = {
  check: async () => (await import('./check-command.js')).checkCommand,
  import: async () => (await import('./import-command.js')).importCommand,
  rank: async () => (await import('./rank-command.js')).rankCommand,
  export: async () => (await import('./export-command.js')).exportCommand,
  recrawl: async () => (await import('./recrawl-command.js')).recrawlCommand,
  diff: async () => (await import('./diff-command.js')).diffCommand,
  words: async () => (await import('./words-command.js')).wordsCommand,
  index: async () => (await import('./search-commands.js')).indexCommand,
  search: async () => (await import('./search-commands.js')).searchCommand,
  why: async () => (await import('./why-command.js')).whyCommand,
  ui: async () => (await import('./ui-command.js')).uiCommand,
};

/** Runs the command line and returns the exit status. */
export async function main(written: readonly string[]): Promise<number> {
  const handed = process.env[ARGUMENTS_VARIABLE];
  const args = handed ? (JSON.parse(handed) as string[]) : written;
  // Progress that nobody reads is no reason to lose a crawl.
  process.stderr.on('error', () => {});
  chooseLogFormat(flagIn(args, 'log'));
  tuneProcess();
  const [first = '', ...rest] = args;
  try {
    if (Object.hasOwn(LOADERS, first)) return await (await LOADERS[first as keyof typeof LOADERS]())(rest);
    return await (await import('./crawl-command.js')).crawlCommand(args);
  } catch (error) {
    // Commander throws once it has printed the help or the version.
    if ((error as { exitCode?: number }).exitCode === 0) return 0;
    if (!(error instanceof InputError)) throw error;
    new Terminal().error(error.message);
    return error.exitStatus;
  }
}
