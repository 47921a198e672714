import { withoutAnchor } from '../../../core/url/names.js';
import { waysTo } from './links.js';
import { inFolder } from './matching.js';
import { keyOf, sliced } from './slice.js';
import type { Catalog, FindingRow, Findings, Group, Query, Slice } from './types.js';

const PLACES_SHOWN = 3;
const SEVERITY_PLACES = { error: 0, warning: 1, notice: 2 };

/** Its items are its first few findings. */
export interface GroupItem extends Group {
  key: string;
}

export interface FindingItem extends Pick<Group, 'kind' | 'severity'> {
  row: FindingRow;
}

const keyOfGroup = ({ kind, subject }: Group): string => keyOf(`${kind} ${subject}`);

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

function isOfKind({ severity, kind }: Query): (it: Pick<Group, 'kind' | 'severity'>) => boolean {
  return (it) => (!kind || kind === it.kind) && (!severity || severity === it.severity);
}

/** The groups of a `severity`, `kind` and `group`, each with its findings in a `folder`, or on a `url`, or about those `leading` there. */
function matching({ groups, aliases }: Findings, query: Query, leading = [query.url]): Group[] {
  const { group: key, url } = query;
  const wanted = groups.filter(isOfKind(query)).filter((group) => !key || keyOfGroup(group) === key);
  const isInFolder = inFolder(query.folder);
  if (!isInFolder && !url) return wanted;
  const own = aliases.find(([alias]) => alias === url)?.[1] ?? url;
  const isWanted = ([page, target, , , , file]: FindingRow): boolean =>
    (isInFolder?.(page, file) ?? true) && (!url || page === own || leading.includes(withoutAnchor(target)));
  return wanted.flatMap((group) => {
    const items = group.items.filter(isWanted);
    const stake = Math.min(sum([...new Map(items.map((row) => [row[0], row[8]])).values()]), 1);
    return items.length > 0 ? { ...group, items, total: items.length, stake } : [];
  });
}

function isCut({ groups, totals }: Findings, query: Query): boolean {
  const held = sum(groups.filter(isOfKind(query)).map(({ items }) => items.length));
  return held < sum(totals.filter(isOfKind(query)).map(({ findings }) => findings));
}

/** What to mend first: errors before warnings, then by the rank at stake. */
export async function groupList(catalog: Catalog, query: Query): Promise<Slice<GroupItem>> {
  const findings = await catalog.findings();
  const groups = matching(findings, query);
  const all = query.group ? groups.length : sum(findings.totals.filter(isOfKind(query)).map((it) => it.groups));
  if (query.folder)
    groups.sort((a, b) => SEVERITY_PLACES[a.severity] - SEVERITY_PLACES[b.severity] || b.stake - a.stake);
  const missing = query.folder ? (isCut(findings, query) ? 'some' : 0) : all - groups.length;
  return sliced(groups, query, missing, (group) => ({
    ...group,
    items: group.items.slice(0, PLACES_SHOWN),
    key: keyOfGroup(group),
  }));
}

/** In the order of `findings.csv`. */
export async function findingList(catalog: Catalog, query: Query): Promise<Slice<FindingItem>> {
  const findings = await catalog.findings();
  const groups = matching(findings, query, query.url ? [...(await waysTo(query.url, catalog)).keys()] : []);
  const rows = groups.flatMap(({ kind, severity, items }) => items.map((row) => ({ kind, severity, row })));
  const all = query.group
    ? sum(groups.map(({ total }) => total))
    : sum(findings.totals.filter(isOfKind(query)).map((it) => it.findings));
  const missing = query.folder || query.url ? (isCut(findings, query) ? 'some' : 0) : all - rows.length;
  return sliced(rows, query, missing, (item) => item);
}
