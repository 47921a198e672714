import { counted } from '../core/format.js';
import { type FindingKind, severityOf } from '../core/options/finding-kinds.js';
import { cellsOfFinding, type Finding, type FindingGroup } from '../products/audit/finding.js';
import type { Settings } from './flags.js';

const PLACES_SHOWN = 5;
/** Of each kind that does not fail the check. */
const GROUPS_SHOWN = 20;
/** Guessing is the slow part, and nobody reads further. */
const MOST_GUESSES = 1000;

export interface Printing {
  groups: FindingGroup[];
  fails: (kind: FindingKind) => boolean;
  guess: (finding: Finding) => string | null;
}

/** A CI runner takes these for commands, at the start of a line and anywhere in it. */
function inert(line: string): string {
  return line.replace(/^(\s*):(?=:)/, '$1: ').replaceAll('##[', '## [');
}

function placeOf({ page, file, line }: Finding): string {
  if (file) return line ? `${file}:${line}` : file;
  return line ? `${page} line ${line}` : page;
}

function paragraphOf({ kind, subject, stake, findings }: FindingGroup, guess: string | null): string[] {
  const first = findings[0]!;
  const share = stake >= 0.001 ? ` (${(100 * stake).toFixed(1)}% of rank)` : '';
  const what = first.href === null ? subject : `${subject || '""'}: ${first.cause}`;
  const places = findings.filter(({ page }) => page !== '');
  const lines = places.slice(0, PLACES_SHOWN).map((finding) => {
    const { href, cause } = finding;
    const note = [href !== subject && href, href !== null && cause !== first.cause && cause].filter(Boolean).join(': ');
    return `  ${placeOf(finding)}${note && `  ${note}`}`;
  });
  if (places.length > PLACES_SHOWN) lines.push(`  and ${counted(places.length - PLACES_SHOWN, 'more place')}`);
  return [`${severityOf(kind)} ${kind}: ${what}${share}`, ...(guess ? [`  did you mean ${guess}?`] : []), ...lines, ''];
}

function* text({ groups, fails, guess }: Printing): Generator<string> {
  const counts = new Map<FindingKind, number>();
  const isCapped = (kind: FindingKind): boolean => severityOf(kind) === 'warning' && !fails(kind);
  for (const [at, group] of groups.entries()) {
    const count = counts.set(group.kind, (counts.get(group.kind) ?? 0) + 1).get(group.kind)!;
    if (count <= GROUPS_SHOWN || !isCapped(group.kind))
      yield* paragraphOf(group, at < MOST_GUESSES ? guess(group.findings[0]!) : null).map(inert);
  }
  for (const [kind, count] of counts)
    if (count > GROUPS_SHOWN && isCapped(kind))
      yield `${counted(count - GROUPS_SHOWN, 'more group')} of ${kind}; --format json or --write findings lists all.`;
}

function* json({ groups }: Printing): Generator<string> {
  for (const { findings } of groups)
    for (const finding of findings) yield JSON.stringify(cellsOfFinding(finding)).replaceAll('##[', '##\\u005b');
}

/** Line breaks are gone from every text already. */
function* github({ groups, guess }: Printing): Generator<string> {
  for (const [at, { kind, findings }] of groups.entries()) {
    const meant = at < MOST_GUESSES ? guess(findings[0]!) : null;
    for (const finding of findings) {
      const { page, target, file, line } = finding;
      const properties = Object.entries({ file, line: file && line, title: kind }).flatMap(([name, value]) =>
        value ? `${name}=${String(value).replace(/[%:,]/g, encodeURIComponent)}` : [],
      );
      const where = file || !page ? '' : `${placeOf(finding)}: `;
      const other = finding.href === null && target ? ` (${target})` : '';
      const hint = meant && target === findings[0]!.target ? `; did you mean ${meant}?` : '';
      const message = `${where}${cellsOfFinding(finding).detail}${other}${hint}`;
      yield `::${severityOf(kind)} ${properties.join(',')}::${message.replaceAll('%', '%25')}`.replaceAll(
        '##[',
        '## [',
      );
    }
  }
}

/** The lines of each format. */
export const FORMATTERS: Record<NonNullable<Settings['format']>, (printing: Printing) => Iterable<string>> = {
  text,
  json,
  github,
};
