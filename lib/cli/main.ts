import { InputError } from '../core/input-error.js';
import type { RunContext } from '../core/options/run-context.js';
import { ARGUMENTS_VARIABLE } from '../products/ui/protocol.js';
import { readCommandLine, flagIn } from './command-line.js';
import { COMMANDS, crawlCommand } from './command-table.js';
import { chooseLogFormat } from './json-log.js';
import { Terminal } from './terminal.js';
import { tuneProcess } from './tuning.js';

/** Runs the command line and returns the exit status. */
export async function main(written: readonly string[], context: RunContext = {}): Promise<number> {
  const handed = process.env[ARGUMENTS_VARIABLE];
  const args = handed ? (JSON.parse(handed) as string[]) : written;
  // Progress that nobody reads is no reason to lose a crawl.
  process.stderr.on('error', () => {});
  chooseLogFormat(flagIn(args, 'log'));
  tuneProcess();
  const [first = '', ...rest] = args;
  try {
    const row = Object.hasOwn(COMMANDS, first) ? COMMANDS[first] : undefined;
    const command = await (row?.load() ?? crawlCommand());
    const line = await readCommandLine(row ? first : 'crawl', command.usage, row ? rest : args);
    return await command.run({ ...line, context, commands: Object.keys(COMMANDS) });
  } catch (error) {
    // Commander throws once it has printed the help or the version.
    if ((error as { exitCode?: number }).exitCode === 0) return 0;
    if (!(error instanceof InputError)) throw error;
    new Terminal().error(error.message);
    return error.exitStatus;
  }
}
