import { type Audit, auditOf } from '../findings/audit.js';
import type { FindingGroup } from '../findings/finding.js';
import { CHECKS } from '../findings/checks/list.js';
import type { FindingItem, PageLink, ReportData } from '../audit/report-data.js';
import { FINDING_KINDS, type FindingKind, severityOf } from '../options/finding-kinds.js';
import type { RankedCrawl } from '../results/ranked-crawl.js';
import { withoutFragment } from '../url/resolve-link.js';

const GROUPS_SHOWN = 150;
const PAGES_SHOWN = 10;
const LABEL_LENGTH = 160;

/** `/api/data` had these keys before findings had kinds. */
const KEYS: Partial<Record<FindingKind, string>> = {
  'broken-link': 'broken',
  'redirect-chain': 'chains',
  'missing-title': 'missingTitles',
  'duplicate-title': 'repeatedTitles',
  'duplicate-page': 'identical',
  orphan: 'sitemapOnly',
};
/** Their findings share nothing but their kind, so each page is listed by itself. */
const BY_PAGE: FindingKind[] = ['missing-title', 'missing-description', 'missing-h1', 'orphan'];

function shortened(text: string): string {
  return text.length > LABEL_LENGTH ? `${text.slice(0, LABEL_LENGTH)}…` : text;
}

async function itemOf({ kind, subject, stake, findings }: FindingGroup, { site }: Audit): Promise<FindingItem> {
  const { target, href, cause, page } = findings[0]!;
  if (BY_PAGE.includes(kind))
    return { url: page, note: site.targetOf(page).page!.title, stake, related: { items: [], total: 0 } };
  const places = findings.filter((finding, at) => finding.page !== '' && finding.page !== findings[at - 1]?.page);
  const items: PageLink[] = [];
  for (const place of places.slice(0, PAGES_SHOWN)) {
    const [links = []] =
      href !== null && site.targetOf(place.page).page ? await site.crawl.store.links([place.page]) : [];
    const text = links.find(({ url }) => url === withoutFragment(place.target))?.text;
    items.push({ url: place.page, text: shortened(text || (place.line ? `line ${place.line}` : '')) });
  }
  const url = href !== null && target.startsWith(subject) && /^https?:\/\//.test(subject) ? subject : null;
  const note = url !== null ? cause : href === null ? subject : `${subject}: ${cause}`;
  return { url, note, stake, related: { items, total: places.length } };
}

/** The best part of the findings, for the report and the local page. */
export async function reportFindings(crawl: RankedCrawl): Promise<Pick<ReportData, 'checks' | 'findings'>> {
  const audit = await auditOf(crawl);
  const data: Pick<ReportData, 'checks' | 'findings'> = { checks: [], findings: {} };
  for (const kind of FINDING_KINDS) {
    const ofKind = audit.groups.filter((group) => group.kind === kind);
    const findings = ofKind.flatMap((group) => group.findings);
    const groups = BY_PAGE.includes(kind) ? findings.map((it) => ({ ...it, findings: [it] })) : ofKind;
    const items: FindingItem[] = [];
    for (const group of groups.slice(0, GROUPS_SHOWN)) items.push(await itemOf(group, audit));
    const key = KEYS[kind] ?? kind;
    const stakes = new Map(findings.map(({ page, stake }) => [page, stake]));
    const stake = Math.min(
      [...stakes.values()].reduce((sum, more) => sum + more, 0),
      1,
    );
    data.findings[key] = { items, total: groups.length };
    data.checks.push({
      key,
      kind,
      heading: CHECKS[kind].heading,
      isError: severityOf(kind) === 'error',
      count: findings.length,
      stake,
      lacks: audit.skipped.get(kind) ?? null,
    });
  }
  return data;
}
