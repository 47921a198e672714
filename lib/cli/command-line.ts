import { Command } from 'commander';
import { VERSION } from '../core/files/package-files.js';
import type { RunContext } from '../core/options/run-context.js';
import { InputError } from '../core/input-error.js';
import { quoted } from '../core/printable.js';
import { readConfig } from './config-file.js';
import { flagsOf, flagText, type Settings, valueOf } from './flags.js';
import { printData } from './stdout.js';

export interface Usage {
  /** What follows the name, in the help. */
  operands: string;
  description: string;
  epilogue?: string;
  /** The flags that most users need. They come first in the help, and `-h` shows no others. */
  common?: readonly string[];
  /** Flags and headings that the help leaves out. They are still taken, since one config file may serve several commands. */
  hidden?: readonly string[];
  /** An argument such as `-foo` is an operand. One with two dashes is still a flag. */
  takesDashedOperands?: boolean;
}

export interface CommandLine {
  operands: string[];
  /** From the flags. */
  given: Settings;
  /** From the config file. */
  configured: Settings;
  help(): void;
  /** The names of all commands. */
  commands: string[];
  /** What the caller of `main` brings to the run, such as a test's clock. */
  context: RunContext;
}

/** Reads the arguments of one command. `--help` and `--version` print, then throw a `CommanderError`. */
export async function readCommandLine(
  commandName: string,
  usage: Usage,
  args: readonly string[],
): Promise<Omit<CommandLine, 'commands' | 'context'>> {
  const given: Record<string, unknown> = {};
  const name = commandName === 'crawl' ? 'crawlrank' : `crawlrank ${commandName}`;
  const command = new Command(name)
    .usage(usage.operands)
    .description(usage.description)
    .allowExcessArguments()
    .allowUnknownOption(usage.takesDashedOperands ?? false)
    .configureOutput({ outputError() {}, writeOut: (text) => void printData(text).catch(() => {}) })
    .addHelpText('after', () => (isBrief ? '' : (usage.epilogue ?? '')))
    .exitOverride((error) => {
      if (error.exitCode === 0) throw error;
      const message = error.message
        .replace(/^error: /, '')
        .replace(/=.*'/, "'")
        .replace(/\n\(Did(.*)\)/, '; did$1');
      throw new InputError(message.endsWith('?') ? message : `${message}; see ${name} --help`);
    });

  const { common = [], hidden = [] } = usage;
  const isBrief = common.length > 0 && args.includes('-h');
  const [first, others] = [true, false].map((wanted) =>
    flagsOf(commandName).filter(({ name }) => common.includes(name) === wanted),
  );
  for (const flag of [...first!.map((it) => ({ ...it, group: 'Common options' })), ...others!]) {
    const { placeholder, isRepeatable, expected } = flag.rule;
    const more = placeholder === 'kind' ? `: ${expected}` : isRepeatable ? '; repeatable' : '';
    const help = `${flag.help}${more}${flag.default ? ` (default: ${flagText(flag, flag.default)})` : ''}`;
    command.optionsGroup(`${flag.group}:`).option(`--${flag.name}${placeholder ? ` <${placeholder}>` : ''}`, help);
    command.options
      .at(-1)!
      .hideHelp(isBrief ? !common.includes(flag.name) : hidden.includes(flag.name) || hidden.includes(flag.group!));
    command.on(`option:${command.options.at(-1)!.name()}`, (text?: string) => {
      // Commander would take the next flag for the value.
      if (text?.startsWith('--') && command.options.some((option) => option.long === text)) {
        throw new InputError(`--${flag.name}: expected a value before ${text}`);
      }
      const value = valueOf(flag, text ?? true);
      given[flag.setting] = isRepeatable ? [given[flag.setting] ?? [], value].flat() : value;
    });
  }
  command
    .version(VERSION, '--version', 'print the version')
    .helpOption('-h, --help', common.length > 0 ? 'print the common options, or with --help all' : 'print this help');
  try {
    command.parse(args, { from: 'user' });
  } catch (error) {
    // The config file may say how this error is to be logged.
    const config = command.options.some(({ long }) => long === '--config') && flagIn(args, 'config');
    if (config && error instanceof InputError) await readConfig(config, commandName).catch(() => {});
    throw error;
  }

  const stray = usage.takesDashedOperands && !args.includes('--') && command.args.find((arg) => /^--\w/.test(arg));
  if (stray) throw new InputError(`unknown option ${quoted(stray)}; see ${name} --help`);

  const configured = typeof given.config === 'string' ? await readConfig(given.config, commandName) : {};
  return { operands: command.args, given, configured, help: () => command.outputHelp() };
}

/** The last value of a flag, for what has to be known even if the arguments cannot be parsed. */
export function flagIn(args: readonly string[], name: string): string | undefined {
  let value: string | undefined;
  for (const [at, arg] of args.entries()) {
    if (arg === '--') break;
    if (arg === `--${name}`) value = args[at + 1];
    else if (arg.startsWith(`--${name}=`)) value = arg.slice(arg.indexOf('=') + 1);
  }
  return value;
}
