import { statSync } from 'node:fs';
import { InputError } from '../core/input-error.js';
import { quoted } from '../core/printable.js';
import { pageTypeOf } from '../core/url/folder.js';
import { parseSeed } from '../core/url/seed.js';
import { isFolderSeed } from '../frontier/seeds/folder-seeds.js';
import { isDatabaseUrl, shownState } from '../store/state-name.js';
import type { CommandLine } from './command-line.js';
import type { Settings } from './flags.js';

const MAX_SHORT_FORM_THREADS = 64;

const isNumber = (text: string): boolean => /^[+-]?\d+(?:\.\d+)?$/.test(text);

function isFile(path: string): boolean {
  try {
    return !statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function checkSeed(text: string, commands: string[]): void {
  const refuse = (why: string): never => {
    throw new InputError(`${quoted(text)} ${why}`);
  };
  if (isFolderSeed(text)) return;
  if (isDatabaseUrl(text)) throw new InputError(`${shownState(text)} is a state, not a seed; put --state before it`);
  if (isNumber(text)) refuse(`is a number, not a seed; for a page limit use --max-pages ${text}`);
  if (!text.includes('://') && isFile(text) && pageTypeOf(text))
    refuse('is a file, not a seed; give the folder that holds it');
  if (/\.(?:warc(?:\.gz)?|wacz)$/i.test(text) && isFile(text))
    refuse(`is an archive, not a seed; use crawlrank import ${text}`);
  if (!text.includes('://') && isFile(text)) refuse(`is a file, not a seed; to read seeds from it use --seeds ${text}`);
  if (parseSeed(text)) return;
  if (text === '-') refuse('is not a seed; to read seeds from stdin use --seeds -');
  if (commands.includes(text)) refuse('is a command, and has to be the first argument');
  if (/^[\w-]+$/.test(text))
    refuse(`is no folder here, and neither a command (${commands.join(', ')}) nor a seed such as example.com`);
  refuse('is not a seed; expected an http or https URL, a domain name, or a folder that exists');
}

function wholeNumber(name: string, text: string, most: number, expected: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
  throw new InputError(`${name}: expected a whole number${expected}; got ${quoted(text)}`);
}

/** The seeds among the crawl command's operands, and the settings that `SEED MAX_PAGES THREADS` stands for. */
export function readOperands({ operands, commands }: CommandLine): { seeds: string[]; implied: Settings } {
  const [seed = '', pages = '', threads = ''] = operands;
  const isShortForm = operands.length === 3 && [pages, threads].some(isNumber) && ![pages, threads].some(parseSeed);
  const seeds = isShortForm ? [seed] : [...operands];
  for (const text of seeds) checkSeed(text, commands);
  if (!isShortForm) return { seeds, implied: {} };
  const maxPages = wholeNumber('MAX_PAGES', pages, Number.MAX_SAFE_INTEGER, ', 1 or more');
  const concurrency = wholeNumber('THREADS', threads, MAX_SHORT_FORM_THREADS, ` from 1 to ${MAX_SHORT_FORM_THREADS}`);
  return { seeds, implied: { scope: 'all', maxPages, concurrency } };
}

/** The one operand of a command that works on a state. */
export function stateOperand(command: string, operands: readonly string[]): string {
  if (operands.length === 1) return operands[0]!;
  throw new InputError(`${command}: expected one state, as in crawlrank ${command} crawl.db`);
}
