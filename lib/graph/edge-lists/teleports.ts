import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { explaining } from '../../core/files/file-errors.js';
import { counted } from '../../core/format.js';
import { InputError } from '../../core/input-error.js';
import { type Wanted, rowBatches } from '../../core/input/table.js';
import { type RankOptions, warn } from '../../core/options/options.js';
import { parseNumber } from '../../core/options/units.js';
import type { Teleports } from '../jumps.js';
import { parseWeight, weightIn } from './weights.js';

const NAMES_AND_WEIGHTS: Wanted = {
  headings: [/^(?:node|name|id|url|page|domain|site|host|vertex|seed)s?$/i, /^(?:weight|score|value|probability)s?$/i],
  fits: ([, weight = '']) => parseWeight(weight) !== null || !Number.isNaN(parseNumber(weight.replace(',', '.'))),
};

async function readTeleports(path: string, options: RankOptions): Promise<Teleports> {
  const teleports: [string, number][] = [];
  const unweighted: number[] = [];
  for await (const rows of rowBatches(createReadStream(path), NAMES_AND_WEIGHTS))
    for (const [line, name = '', weight] of rows) {
      teleports.push([name, weight ? weightIn(weight, line) : 1]);
      if (!weight) unweighted.push(line);
    }
  if (unweighted.length > 0 && unweighted.length < teleports.length)
    warn(
      options,
      `--teleport ${path}: line ${unweighted[0]} has no weight, unlike others; ${counted(unweighted.length, 'such row')} counted as 1`,
    );
  if (!teleports.some(([, weight]) => weight > 0)) throw new InputError('it names no node with a weight above 0');
  return teleports;
}

/** The nodes that take the random jumps, or null if all do. */
export async function teleportsOf(options: RankOptions): Promise<Teleports | null> {
  const { teleport } = options;
  if (teleport === undefined || teleport === 'none') return null;
  if (typeof teleport === 'string') return explaining(`--teleport ${teleport}`, () => readTeleports(teleport, options));
  return Array.isArray(teleport) ? teleport.map((name: string) => [name, 1]) : Object.entries(teleport);
}

/** `teleport` for several rankings. A pipe can be read only once, so its rows take the place of its path. */
export async function rereadableTeleport(options: RankOptions): Promise<RankOptions['teleport']> {
  const { teleport } = options;
  if (typeof teleport !== 'string' || teleport === 'none') return teleport;
  if ((await explaining(`--teleport ${teleport}`, () => stat(teleport))).isFile()) return teleport;
  const weights = new Map<string, number>();
  for (const [name, weight] of (await teleportsOf(options))!) weights.set(name, (weights.get(name) ?? 0) + weight);
  return Object.fromEntries(weights);
}

/** The same, and it finds a fault in the file before any long work. */
export async function checkedTeleport(options: RankOptions): Promise<RankOptions['teleport']> {
  const teleport = await rereadableTeleport(options);
  await teleportsOf({ ...options, teleport });
  return teleport;
}
