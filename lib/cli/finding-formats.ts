import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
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
  const what = first.href === null || subject === first.cause ? subject : `${subject || '""'}: ${first.cause}`;
  const places = findings.filter(({ page }) => page !== '');
  const lines = places.slice(0, PLACES_SHOWN).map((finding) => {
    const { href, cause } = finding;
    const note = [href !== subject && href, cause !== subject && (href === null || cause !== first.cause) && cause]
      .filter(Boolean)
      .join(': ');
    return `  ${placeOf(finding)}${note && `  ${note}`}`;
  });
  if (places.length > PLACES_SHOWN) lines.push(`  and ${counted(places.length - PLACES_SHOWN, 'more place')}`);
  return [`${severityOf(kind)} ${kind}: ${what}${share}`, ...(guess ? [`  did you mean ${guess}?`] : []), ...lines, ''];
}

/** A notice is only counted, unless it fails the check. */
function printed(groups: FindingGroup[], fails: Printing['fails']): FindingGroup[] {
  return groups.filter(({ kind }) => severityOf(kind) !== 'notice' || fails(kind));
}

function* text({ groups, fails, guess }: Printing): Generator<string> {
  const counts = new Map<FindingKind, number>();
  const isCapped = (kind: FindingKind): boolean => severityOf(kind) === 'warning' && !fails(kind);
  for (const [at, group] of printed(groups, fails).entries()) {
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

/** GitHub finds a file by its path from there. */
function repositoryRoot(): string {
  for (let folder = process.cwd(); folder !== dirname(folder); folder = dirname(folder))
    if (existsSync(join(folder, '.git'))) return folder;
  const workspace = process.env.GITHUB_WORKSPACE;
  return workspace && process.cwd().startsWith(workspace) ? workspace : '';
}

/** Line breaks are gone from every text already. */
function annotationOf(finding: Finding, meant: string | null, root: string): string {
  const { kind, page, target, line } = finding;
  const file = finding.file && relative(root, finding.file).replaceAll(sep, '/');
  const properties = Object.entries({ file, line: file && line, title: kind }).flatMap(([name, value]) =>
    value ? `${name}=${String(value).replace(/[%:,]/g, encodeURIComponent)}` : [],
  );
  const where = file || !page ? '' : `${placeOf(finding)}: `;
  const other = finding.href === null && target ? ` (${target})` : '';
  const message = `${where}${cellsOfFinding(finding).detail}${other}${meant ? `; did you mean ${meant}?` : ''}`;
  return `::${severityOf(kind)} ${properties.join(',')}::${message.replaceAll('%', '%25')}`.replaceAll('##[', '## [');
}

/** GitHub shows only the first ten annotations of a severity, so each group's first finding comes before any second. */
function* github({ groups, fails, guess }: Printing): Generator<string> {
  const [root, shown] = [repositoryRoot(), printed(groups, fails)];
  const guesses = shown.map(({ findings }, at) => (at < MOST_GUESSES ? guess(findings[0]!) : null));
  for (const [at, { findings }] of shown.entries()) yield annotationOf(findings[0]!, guesses[at]!, root);
  for (const [at, { findings }] of shown.entries())
    for (const finding of findings.slice(1))
      yield annotationOf(finding, finding.target === findings[0]!.target ? guesses[at]! : null, root);
}

/** The lines of each format. */
export const FORMATTERS: Record<NonNullable<Settings['format']>, (printing: Printing) => Iterable<string>> = {
  text,
  json,
  github,
};
