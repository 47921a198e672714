// `/api/data` as it was released. The page itself asks for lists, a few items at a time.
import type { FindingRow, Group } from '../report/catalog/types.js';
import { bestFirst } from '../report/catalog/tables.js';
import type { Contents } from '../report/contents.js';
import { domainsPart, pagesPart } from '../report/parts.js';

const PAGES_SHOWN = 30_000;
const DOMAINS_SHOWN = 5000;
const GROUPS_SHOWN = 150;
const PLACES_SHOWN = 10;

/** The findings had these keys before they had kinds. */
const KEYS: Partial<Record<string, string>> = {
  'broken-link': 'broken',
  'redirect-chain': 'chains',
  'missing-title': 'missingTitles',
  'duplicate-title': 'repeatedTitles',
  'duplicate-page': 'identical',
  orphan: 'sitemapOnly',
};
/** Each of their pages is listed by itself. */
const BY_PAGE = ['missing-title', 'missing-description', 'missing-h1', 'orphan'];

function itemOf({ subject, stake, items }: Group): object {
  const [, target, href, cause] = items[0]!;
  const places = items.filter(([page], at) => page !== '' && page !== items[at - 1]?.[0]);
  const url = href !== null && target.startsWith(subject) && /^https?:\/\//.test(subject) ? subject : null;
  const note = url !== null ? cause : href === null ? subject : `${subject}: ${cause}`;
  const linkOf = ([page, , , , , , line, text]: FindingRow): object => ({
    url: page,
    text: text || (line ? `line ${line}` : ''),
  });
  return { url, note, stake, related: { items: places.slice(0, PLACES_SHOWN).map(linkOf), total: places.length } };
}

function findingsOf(kind: string, { site, findings }: Contents): object {
  const groups = findings.groups.filter((group) => group.kind === kind);
  if (!BY_PAGE.includes(kind)) return { items: groups.slice(0, GROUPS_SHOWN).map(itemOf), total: groups.length };
  const rows = groups.flatMap(({ items }) => items);
  const items = rows.slice(0, GROUPS_SHOWN).map(([url, , , , , , , , stake]) => {
    return { url, note: site.targetOf(url).page!.title, stake, related: { items: [], total: 0 } };
  });
  return { items, total: rows.length };
}

export function releasedData(contents: Contents): object {
  const { crawl, figures, summary } = contents;
  const pages = pagesPart(crawl, figures, PAGES_SHOWN);
  const { urls, titles, depths, inlinks, outlinks, scores, parents, total } = pages;
  const placeOf = new Map(bestFirst(pages).map((page, place) => [page, place]));
  const items = bestFirst(pages).map((page) => [
    ...[urls, titles, depths, inlinks, outlinks, scores].map((column) => column[page]),
    placeOf.get(parents[page]!) ?? parents[page],
  ]);
  const checks = summary.checks.map((check) => ({ ...check, key: KEYS[check.kind] ?? check.kind }));
  const { seeds, outcomes, charts, pictures } = summary;
  return {
    seeds,
    outcomes,
    charts,
    pages: { items, total },
    domains: domainsPart(crawl, DOMAINS_SHOWN),
    pictures,
    checks,
    findings: Object.fromEntries(checks.map(({ key, kind }) => [key, findingsOf(kind, contents)])),
  };
}
