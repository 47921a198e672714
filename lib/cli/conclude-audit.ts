import { listAt, slices } from '../core/collections/lists.js';
import { counted, formatCount } from '../core/format.js';
import { FINDING_KINDS, type FindingKind, severityOf, SEVERITIES } from '../core/options/finding-kinds.js';
import { listOf } from '../core/options/rules.js';
import type { FinishedCrawl } from '../crawl/finished/finished-crawl.js';
import { type Audit, auditOf } from '../products/audit/audit.js';
import { type Finding, groupsOf } from '../products/audit/finding.js';
import { nearMisses } from '../products/audit/near-miss.js';
import { FORMATTERS } from './finding-formats.js';
import type { FullSettings } from './settings.js';
import { printData } from './stdout.js';
import type { Terminal } from './terminal.js';

function countsLine(findings: readonly Finding[]): string {
  const parts = SEVERITIES.map((severity) => {
    const counts = FINDING_KINDS.filter((kind) => severityOf(kind) === severity)
      .map((kind) => [kind, findings.reduce((sum, finding) => sum + Number(finding.kind === kind), 0)] as const)
      .filter(([, count]) => count > 0);
    const total = counted(
      counts.reduce((sum, [, count]) => sum + count, 0),
      severity,
    );
    return counts.length > 0
      ? `${total} (${counts.map(([kind, count]) => `${formatCount(count)} ${kind}`).join(', ')})`
      : total;
  });
  const hasNotices = findings.some(({ kind }) => severityOf(kind) === 'notice');
  return `Found ${parts.slice(0, 2).join(' and ')}.${hasNotices ? ` Also ${parts[2]}, which --write findings,report lists.` : ''}`;
}

function coverageLines({ site, coverage, skipped }: Audit): string[] {
  const { links, assets, fragments, leftOut, unjudgedFragments } = coverage;
  const { offline, checkLinks, include, exclude } = site.options;
  const reasons = [
    offline ? '--offline' : !checkLinks && 'no --check-links',
    listOf(include).length > 0 && '--include',
    listOf(exclude).length > 0 && '--exclude',
  ].filter(Boolean);
  const lacks = new Map<string, string[]>();
  for (const [kind, lack] of skipped) listAt(lacks, lack).push(kind);
  const gaps = [
    leftOut > 0 && `${counted(leftOut, 'URL')} left out${reasons.length > 0 ? ` (${reasons.join(', ')})` : ''}`,
    unjudgedFragments > 0 && `${counted(unjudgedFragments, 'fragment')} of routes, files or outside pages`,
    ...Array.from(lacks, ([lack, kinds]) => `${kinds.join(' and ')}, without ${lack}`),
  ].filter(Boolean);
  return [
    `Checked ${counted(site.pages.length, 'page')}, ${counted(links, 'link')}, ${counted(fragments, 'fragment')} and ${counted(assets, 'asset')}.`,
    ...(gaps.length > 0 ? [`Not checked: ${gaps.join('; ')}.`] : []),
  ];
}

/** Prints the findings and their summary, and says whether any of them fails the check. */
export async function concludeAudit(
  crawl: FinishedCrawl,
  settings: FullSettings,
  terminal: Terminal,
): Promise<boolean> {
  const audit = await auditOf(crawl);
  const { site, coverage } = audit;
  const { format, failOn = [], isInBaseline } = settings;
  const all = audit.groups.flatMap((group) => group.findings);
  const findings = isInBaseline ? all.filter((finding) => !isInBaseline(finding)) : all;
  const fails = (kind: FindingKind): boolean =>
    failOn.some(
      (it) => it === kind || (severityOf(kind) !== 'notice' && (it === 'warning' || it === severityOf(kind))),
    );
  if (format) {
    const groups = isInBaseline ? groupsOf(findings) : audit.groups;
    const lines = [...FORMATTERS[format]({ groups, fails, guess: nearMisses(site) })];
    for (const batch of slices(lines)) await printData(`${batch.join('\n')}\n`);
  }

  const published = site.folders.all.length > 0 && site.pages.map((page) => site.publishedBaseOf(page)).find(Boolean);
  if (published)
    terminal.warn(
      `the pages say that they are published at ${published}; with --base-url ${published} their absolute links are looked up in the folder`,
    );
  if (isInBaseline && findings.length === all.length && all.length > 0 && site.folders.all.length > 0)
    terminal.say(
      'No finding is in the baseline. If it should have some, check that it was made with the same --base-url.',
    );
  const hidden = [
    isInBaseline && `${formatCount(all.length - findings.length)} more in the baseline.`,
    coverage.ignored > 0 && `${formatCount(coverage.ignored)} ignored.`,
  ];
  const [errors, warnings, notices] = SEVERITIES.map(
    (it) => findings.filter(({ kind }) => severityOf(kind) === it).length,
  );
  terminal.report(
    { event: 'findings', errors, warnings, notices },
    ...coverageLines(audit),
    [countsLine(findings), ...hidden.filter(Boolean)].join(' '),
  );
  const failing = findings.filter(({ kind }) => fails(kind)).length;
  // Even when quiet, status 2 needs its reason.
  if (failing > 0 && !format)
    terminal.error(`${counted(failing, 'finding')} for --fail-on ${failOn.join(',')}; findings.csv lists them`);
  return failing > 0;
}
