// Which Markdown files a folder holds, and for which seeds. Each set of seeds has a record of its own, so sites that share
// the folder never write to one file but the listing.
import { existsSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { slices } from '../../core/collections/lists.js';
import { sweepTemporaries, writePieces } from '../../core/files/atomic-file.js';
import { textIfPresent } from '../../core/files/files.js';
import { sha256 } from '../../core/hashes.js';
import type { Looks } from '../../core/http/plausibility.js';
import { entriesIn, LISTING } from './listing.js';
import { type Entry, isPagePath } from './page-file.js';

const RECORDS = '.crawlrank';
const NAME = /^markdown-[\da-f]{16}\.jsonl$/;

export interface Recorded extends Entry {
  looks?: Looks;
  /** Its page was rendered only in part. */
  isPartial?: boolean;
}

/** As a file, the seeds stand on the first line, and an entry on each further one. */
export interface SiteRecord {
  seeds: string[];
  entries: Recorded[];
}

export interface Holdings {
  records: SiteRecord[];
  /** What only the listing names, as in a folder from before there were records. */
  unrecorded: Entry[];
}

/** A bare name may be crawled over https one day and over http the next. */
export function seedNames(seeds: readonly string[]): string[] {
  return [...new Set(seeds.map((seed) => seed.replace(/^https?:/, '')))].sort();
}

function pathOf(out: string, seeds: string[]): string {
  return join(out, RECORDS, `markdown-${sha256(seeds.join('\n')).toString('hex').slice(0, 16)}.jsonl`);
}

/** A damaged record is passed over. The listing still names its files. */
function recordIn(text: string): SiteRecord[] {
  try {
    const [seeds, ...entries] = text
      .trimEnd()
      .split('\n')
      .map((line): unknown => JSON.parse(line));
    const valid = (entries as Recorded[]).filter(({ path }) => isPagePath(path));
    return Array.isArray(seeds) ? [{ seeds: seeds as string[], entries: valid }] : [];
  } catch {
    return [];
  }
}

export function readHoldings(out: string): Holdings {
  const folder = join(out, RECORDS);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => NAME.test(name)) : [];
  const records = names.flatMap((name) => recordIn(textIfPresent(join(folder, name)) ?? ''));
  const recorded = new Set(records.flatMap(({ entries }) => entries.map(({ path }) => path)));
  const listed = entriesIn(textIfPresent(join(out, LISTING)) ?? '') ?? [];
  return { records, unrecorded: listed.filter(({ path }) => !recorded.has(path)) };
}

/** A file that stays as it is keeps its time, so that what watches the folder has nothing to do. */
export async function writeIfChanged(path: string, pieces: string[]): Promise<void> {
  if (textIfPresent(path) !== pieces.join('')) await writePieces(path, pieces);
}

/** It takes the place of the `replaced` records. */
export async function writeRecord(
  out: string,
  { seeds, entries }: SiteRecord,
  replaced: SiteRecord[] = [],
): Promise<void> {
  function* lines(): Generator<string> {
    for (const some of slices([seeds, ...entries])) yield some.map((it) => `${JSON.stringify(it)}\n`).join('');
  }
  const path = pathOf(out, seeds);
  await writeIfChanged(path, [...lines()]);
  await sweepTemporaries(join(out, RECORDS));
  for (const old of replaced) if (pathOf(out, old.seeds) !== path) await rm(pathOf(out, old.seeds), { force: true });
}
