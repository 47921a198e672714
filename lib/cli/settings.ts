import { type Keep, storedAmong } from '../facts/list.js';
import { InputError } from '../input-error.js';
import { Meter } from '../meter.js';
import { filesOf, neededFor } from '../output/outputs.js';
import type { CommandLine } from './command-line.js';
import type { Settings } from './flags.js';
import { prepareFolder } from './out-folder.js';
import { Terminal } from './terminal.js';

export type FullSettings = Settings & { meter: Meter; out: string };

/** Joins the config file, what the operands imply and the flags, each of which wins over the one before. */
export function settingsOf(
  { configured, given }: CommandLine,
  implied: Settings = {},
): { settings: FullSettings; terminal: Terminal } {
  if (given.quiet && given.verbose) throw new InputError('--quiet and --verbose: give only one of them');
  const chosen = { out: '.', ...configured, ...(given.verbose && { quiet: false }), ...implied, ...given };
  const terminal = new Terminal(chosen.quiet);
  const needs = neededFor(chosen.write);
  if (chosen.index || (chosen.state !== undefined && needs.includes('words'))) chosen.keepPages = true;
  const keep = [...needs.filter((need) => need === 'anchors'), ...storedAmong(needs)] as Keep[];
  return {
    settings: { ...chosen, keep, meter: new Meter(), onWarning: (message) => terminal.warn(message) },
    terminal,
  };
}

/** Proves that everything can be written before the first request. */
export async function prepareFolders({ out, write, save, cache }: FullSettings): Promise<void> {
  await prepareFolder('--out', out, [...filesOf(write).keys()]);
  if (save) await prepareFolder('--save', save);
  if (typeof cache === 'string') await prepareFolder('--cache', cache);
}
