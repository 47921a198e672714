// What the overview says first, for a reader who knows neither crawlers nor status codes.
import { forbidsIndexing } from '../../core/facts/directives.js';
import { counted, formatCount } from '../../core/format.js';
import type { Audit } from '../audit/audit.js';
import type { Site } from '../audit/site.js';
import type { SitePage } from '../audit/site-pages.js';
import type { Bars, CheckItem } from './catalog/types.js';

const INDEXABLE = 'Can be listed';
const KINDS_NAMED = 3;

/** The pages by whether a search engine may list them, and why not. Empty for a crawl without facts. */
export function indexingOf(site: Site): Bars {
  const counts = new Map([INDEXABLE, 'Says noindex', 'Stands for another'].map((label) => [label, 0]));
  const labelOf = (page: SitePage): string =>
    site.isIndexable(page) ? INDEXABLE : forbidsIndexing(page.facts!.robots) ? 'Says noindex' : 'Stands for another';
  for (const page of site.pages) if (page.facts) counts.set(labelOf(page), counts.get(labelOf(page))! + 1);
  return [...counts].filter(([, count]) => count > 0);
}

/** The kinds with the most rank at stake. */
function named(checks: CheckItem[]): string {
  const first = checks.toSorted((a, b) => b.stake - a.stake || b.count - a.count).slice(0, KINDS_NAMED);
  const names = first.map(
    ({ heading, count }) => `${heading[0]!.toLowerCase()}${heading.slice(1)} (${formatCount(count)})`,
  );
  return `${checks.length > KINDS_NAMED ? ', above all' : ':'} ${new Intl.ListFormat('en-GB').format(names)}`;
}

export function leadOf({ site, groups }: Audit, checks: CheckItem[], indexing: Bars): string[] {
  const found = (severity: string): CheckItem[] =>
    checks.filter((it) => it.severity === severity && it.count > 0 && it.kind !== 'site-hidden');
  const total = (some: CheckItem[]): number => some.reduce((sum, { count }) => sum + count, 0);
  const [errors, warnings] = [found('error'), found('warning')];
  const hidden = groups.find(({ kind }) => kind === 'site-hidden');
  const indexable = indexing.find(([label]) => label === INDEXABLE)?.[1] ?? 0;
  const faulty = groups.filter(({ kind }) => errors.some((check) => check.kind === kind));
  const faultyPages = new Set(faulty.flatMap(({ findings }) => findings.map(({ page }) => page)).filter(Boolean));
  const isPartial =
    !site.isWhole ||
    site.crawl.run?.wasInterrupted ||
    checks.some(({ kind, count }) => kind === 'unchecked' && count > 0);
  const scope = !site.options.audit
    ? ' among the links. Images and markup were not checked'
    : isPartial
      ? ' in what could be checked'
      : '';
  return [
    hidden && `Search engines are told to stay away: ${hidden.subject}. Until that changes, little else matters.`,
    `${counted(site.pages.length, 'page')} ${site.pages.length === 1 ? 'was' : 'were'} read${indexing.length > 0 ? `, and search engines may list ${formatCount(indexable)}` : ''}.`,
    errors.length > 0
      ? `Visitors can meet ${counted(total(errors), 'error')}${faultyPages.size > 0 ? ` on ${counted(faultyPages.size, 'page')}` : ''}${named(errors)}. That is likely to take ${counted(faulty.length, 'edit')}.`
      : `No error was found${scope}.`,
    warnings.length > 0 &&
      `${counted(total(warnings), 'warning')} ${total(warnings) === 1 ? 'is' : 'are'} worth a look${named(warnings)}.`,
  ].filter((sentence) => typeof sentence === 'string');
}
