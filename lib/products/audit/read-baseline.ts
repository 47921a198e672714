import { InputError } from '../../core/input-error.js';
import { rowBatches, type Wanted } from '../../core/input/table.js';
import type { TextInput } from '../../core/input/unpacked.js';
import { FINDING_KINDS } from '../../core/options/finding-kinds.js';
import { quoted } from '../../core/printable.js';
import { comparable } from '../../core/url/names.js';

const KEYS = ['kind', 'page', 'target'] as const;

const FINDINGS: Wanted = {
  headings: KEYS.map((key) => new RegExp(`^${key}$`, 'i')),
  fits: 'a findings.csv, as --write findings makes, with the columns kind, page and target',
};

type Listed = Record<(typeof KEYS)[number], string>;

/** A cell that could pass for a formula was written with a `'` before it, which a spreadsheet may keep or drop. */
function keyOf(finding: Listed): string {
  return KEYS.map((name) => comparable(finding[name].replace(/^'/, '').trim())).join('\n');
}

/** Reads an earlier `findings.csv`, and returns the function that says whether it lists a finding. */
export async function readBaseline(input: TextInput): Promise<(finding: Listed) => boolean> {
  const keys = new Set<string>();
  for await (const rows of rowBatches(input, FINDINGS)) {
    for (const [number, written = '', page = '', target = ''] of rows) {
      const kind = written.toLowerCase();
      if (!(FINDING_KINDS as readonly string[]).includes(kind))
        throw new InputError(`line ${number}: ${quoted(written)} is no kind of finding`);
      keys.add(keyOf({ kind, page, target }));
    }
  }
  return (finding) => keys.has(keyOf(finding));
}
