import { join } from 'node:path';
import { type Keep, rereadAmong, storedAmong } from '../core/facts/names.js';
import type { RunContext } from '../core/options/run-context.js';
import { explaining } from '../core/files/file-errors.js';
import { InputError } from '../core/input-error.js';
import { Meter } from '../core/meter.js';
import { checkItem } from '../core/options/extraction.js';
import { listOf } from '../core/options/rules.js';
import type { Monitor } from '../crawl/monitoring/monitor.js';
import { readCookies } from '../fetch/cookies/read-cookies.js';
import { checkedTeleport } from '../graph/edge-lists/teleports.js';
import type { Finding } from '../products/audit/finding.js';
import { readBaseline } from '../products/audit/read-baseline.js';
import { type FileChoice, filesOf, neededFor } from '../products/export/outputs.js';
import { SITEMAP } from '../products/export/sitemap.js';
import { checkOwnFiles } from '../products/export/write-results.js';
import type { CommandLine } from './command-line.js';
import { openInput, isSameFile, prepareFolder } from './files.js';
import type { Settings } from './flags.js';
import { Terminal } from './terminal.js';

export interface FullSettings extends Settings, Pick<FileChoice, 'writesOnlyNamed'> {
  out: string;
  /** The summary is about the findings, and not about ranks. */
  isCheck?: boolean;
  isInBaseline?: (finding: Finding) => boolean;
}

/** What a command has for its run, beside the settings. */
export interface CommandContext extends RunContext {
  terminal: Terminal;
  meter: Meter;
  monitor?: Monitor;
}

/** Joins the config file, what the operands imply and the flags, each of which wins over the one before. */
export function settingsOf(
  { configured, given, context }: CommandLine,
  implied: Settings = {},
): { settings: FullSettings; terminal: Terminal; context: CommandContext } {
  if (given.quiet && given.verbose) throw new InputError('--quiet and --verbose: give only one of them');
  const chosen = { out: '.', ...configured, ...(given.verbose && { quiet: false }), ...implied, ...given };
  const terminal = new Terminal(chosen.quiet);
  if (chosen.format && chosen.ndjson)
    throw new InputError('--format and --ndjson: both print on stdout; give only one');
  if (chosen.format ?? chosen.failOn ?? chosen.baseline ?? neededFor(chosen).includes('audit')) chosen.audit = true;
  if (given.keep && !chosen.ndjson && chosen.state === undefined)
    throw new InputError('--keep: needs --ndjson to print the fields, or a crawl with --state to store them');
  const needs = neededFor(chosen);
  if (given.focus && !needs.includes('prose')) throw new InputError('--focus: needs --write suggestions');
  // Kept pages lack their headers, one of which may say that a page is not indexable.
  if (needs.includes('prose') && chosen.state !== undefined) needs.push('facts');
  if (chosen.index || (chosen.state !== undefined && rereadAmong(needs).length > 0)) chosen.keepPages = true;
  const asked = chosen.ndjson || chosen.state !== undefined ? listOf(chosen.keep) : [];
  const keep = [...asked, ...needs.filter((need) => need === 'anchors'), ...storedAmong(needs)] as Keep[];
  return {
    settings: {
      ...chosen,
      keep,
      onWarning: (message) => terminal.warn(message),
      onProgress: (text) => terminal.showStep(text),
    },
    terminal,
    context: { meter: new Meter(), ...context, terminal },
  };
}

/** Reads the user's files and proves that everything can be written, before the first request. */
export async function prepareFiles(settings: FullSettings, context: RunContext): Promise<void> {
  const { out, save, cache, baseline, cookies, seeds } = settings;
  if (settings.extract !== undefined || settings.state === undefined) checkItem(settings);
  if (cookies !== undefined) context.givenCookies = await readCookies(cookies, settings);
  if (baseline !== undefined)
    settings.isInBaseline = await explaining(`--baseline ${baseline}`, async () =>
      readBaseline(await openInput(baseline)),
    );
  settings.teleport = await checkedTeleport(settings);
  const files = [...filesOf(settings).keys()];
  if (files.length > 0) await prepareFolder('--out', out, files);
  await explaining(`--out ${out}`, async () => checkOwnFiles(settings));
  // It may be a sitemap of ours, but this run would cut it down to what it finds.
  if (seeds !== undefined && !settings.overwrite && files.includes(SITEMAP) && isSameFile(seeds, join(out, SITEMAP)))
    throw new InputError(
      `--seeds ${seeds}: --write sitemap would replace it; choose another --out, or give --overwrite`,
    );
  if (save) await prepareFolder('--save', save);
  if (typeof cache === 'string') await prepareFolder('--cache', cache);
}
