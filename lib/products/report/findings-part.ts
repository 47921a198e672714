import { listAt, slices } from '../../core/collections/lists.js';
import { FINDING_KINDS, severityOf } from '../../core/options/finding-kinds.js';
import { withoutAnchor, withoutFragment } from '../../core/url/names.js';
import type { Audit } from '../audit/audit.js';
import type { Finding } from '../audit/finding.js';
import { nearMisses } from '../audit/near-miss.js';
import type { FindingRow, Findings, Group } from './catalog/types.js';

const LABEL_LENGTH = 160;

/** Guessing is slow, and nobody reads further. */
const MOST_GUESSES = 1000;

/** For a crawl whose references do not have the words of their links: those of the page's first link to the target. */
async function anchorTexts({ site, groups }: Audit): Promise<Map<Finding, string>> {
  const byPage = new Map<string, Finding[]>();
  for (const { findings } of groups)
    for (const finding of findings)
      if (finding.href !== null && finding.words === '') listAt(byPage, finding.page).push(finding);
  const written = new Set([...byPage.values()].flat().map(({ target }) => target));
  const targets = new Set([...written].flatMap((target) => [withoutAnchor(target), withoutFragment(target)]));
  const texts = new Map<Finding, string>();
  for (const urls of slices(site.crawl.pageRanks.graph.names.all.filter((url) => byPage.has(url)))) {
    for (const [at, links] of (await site.crawl.store.links(urls)).entries()) {
      const textOf = new Map(links.filter(({ url }) => targets.has(url)).map(({ url, text = '' }) => [url, text]));
      // A page keeps one text for each target, so a link with a fragment may have had another.
      for (const finding of byPage.get(urls[at]!)!.filter(({ kind }) => kind !== 'broken-fragment')) {
        const text = textOf.get(withoutAnchor(finding.target)) ?? textOf.get(withoutFragment(finding.target)) ?? '';
        texts.set(finding, text.length > LABEL_LENGTH ? `${text.slice(0, LABEL_LENGTH)}…` : text);
      }
    }
  }
  return texts;
}

export async function findingsPart(audit: Audit): Promise<Findings> {
  const texts = await anchorTexts(audit);
  const rowOf = (finding: Finding): FindingRow => {
    const { page, target, href, cause, code, file, line, stake } = finding;
    const words = finding.words || (texts.get(finding) ?? '');
    return [page, target, href, cause, code, file, line, words, Number(stake.toPrecision(4))];
  };
  const guessAt = nearMisses(audit.site);
  const groups = audit.groups.map(({ kind, subject, stake, findings }, at): Group => {
    const guess = (at < MOST_GUESSES && guessAt(findings[0]!)) || undefined;
    const items = findings.map(rowOf);
    return { kind, severity: severityOf(kind), subject, stake, guess, items, total: findings.length };
  });
  const totals = FINDING_KINDS.map((kind) => {
    const sizes = groups.flatMap((group) => (group.kind === kind ? group.total : []));
    const findings = sizes.reduce((sum, size) => sum + size, 0);
    return { kind, severity: severityOf(kind), groups: sizes.length, findings };
  });
  const aliases = audit.site.pages.flatMap((page) => page.aliases.map(({ url }): [string, string] => [url, page.url]));
  return { groups, totals, aliases };
}

/** About `count` findings. Each kind keeps its most urgent groups, and the more urgent a group, the more of its findings. */
export function cutFindings(findings: Findings, count: number): Findings {
  const seen = new Map<string, number>();
  const ranked = findings.groups.flatMap(({ kind, items }, group) => {
    const place = (seen.get(kind) ?? 0) + 1;
    seen.set(kind, place);
    return items.map((_, at) => ({ group, rank: place * (at + 1) }));
  });
  const sizes = findings.groups.map(() => 0);
  for (const { group } of ranked.sort((a, b) => a.rank - b.rank).slice(0, count)) sizes[group]!++;
  const groups = findings.groups.flatMap((group, at) =>
    sizes[at] ? { ...group, items: group.items.slice(0, sizes[at]) } : [],
  );
  return { ...findings, groups, aliases: findings.aliases.slice(0, count) };
}
