import { countsOf, listAt } from '../../core/collections/lists.js';
import { FINDING_KINDS, type FindingKind, severityOf, SEVERITIES } from '../../core/options/finding-kinds.js';

/** One thing to mend. */
export interface Finding {
  kind: FindingKind;
  /** Empty for a seed, or the crawl as a whole. */
  page: string;
  /** With its fragment. Empty where the page itself is at fault. */
  target: string;
  /** As written. Null for a finding that stands at no line. */
  href: string | null;
  cause: string;
  /** That of the reason behind the cause, if a request failed. */
  code: string;
  /** Those of the link. */
  words: string;
  /** Relative to the current folder. Empty for a page that was fetched. */
  file: string;
  line: number | null;
  /** The rank of its page. */
  stake: number;
  /** What it shares with the others of its group. */
  subject: string;
}

/** The findings that one edit is likely to mend. */
export interface FindingGroup {
  kind: FindingKind;
  subject: string;
  /** The rank of its pages, each counted once. */
  stake: number;
  findings: Finding[];
}

export const FINDING_COLUMNS = ['kind', 'severity', 'page', 'target', 'detail', 'file', 'line'];

export function cellsOfFinding(finding: Finding): Record<string, string | number | null> {
  const { kind, page, target, href, cause, file, line } = finding;
  return { kind, severity: severityOf(kind), page, target, detail: href ? `${href}: ${cause}` : cause, file, line };
}

const byText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

function byPlace(a: Finding, b: Finding): number {
  return b.stake - a.stake || byText(a.page, b.page) || (a.line ?? 0) - (b.line ?? 0) || byText(a.target, b.target);
}

/** Nothing else matters as much as that the site is hidden. */
const placeOf = (kind: FindingKind): number => (kind === 'site-hidden' ? -1 : SEVERITIES.indexOf(severityOf(kind)));

function byUrgency(a: FindingGroup, b: FindingGroup): number {
  return (
    placeOf(a.kind) - placeOf(b.kind) ||
    b.stake - a.stake ||
    FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind) ||
    byText(a.subject, b.subject)
  );
}

/**
 * Errors first, then by the rank at stake. A template's relative href has another target in each folder, and may have
 * another spelling for one target. So a link goes with its href or with its target, whichever more findings share.
 */
export function groupsOf(findings: readonly Finding[]): FindingGroup[] {
  const groups: FindingGroup[] = [];
  const byKind = new Map<FindingKind, Finding[]>();
  for (const finding of findings) listAt(byKind, finding.kind).push(finding);
  for (const [kind, ofKind] of byKind) {
    const withHref = countsOf(ofKind.map(({ href }) => href));
    const withSubject = countsOf(ofKind.map(({ subject }) => subject));
    const bySubject = new Map<string, FindingGroup>();
    for (const finding of ofKind.sort(byPlace)) {
      const { href, page, stake } = finding;
      const subject = href !== null && withHref.get(href)! > withSubject.get(finding.subject)! ? href : finding.subject;
      const group = bySubject.get(subject) ?? { kind, subject, stake: 0, findings: [] };
      if (group.findings.at(-1)?.page !== page) group.stake = Math.min(group.stake + stake, 1);
      if (group.findings.push(finding) > 1) continue;
      bySubject.set(subject, group);
      groups.push(group);
    }
  }
  return groups.sort(byUrgency);
}
