import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import type { PageFigures } from '../../store/store.js';
import { auditOf } from '../audit/audit.js';
import { canSuggest, suggestionsOf } from '../links/suggest.js';
import { once } from './catalog/slice.js';
import type { Catalog, Pages, Parts, Summary } from './catalog/types.js';
import { cutFindings, findingsPart } from './findings-part.js';
import { domainsPart, factsPart, linksPart, othersPart, pagesPart, seedsPart } from './parts.js';
import { summaryOf } from './summary.js';

/** For each part, how many entries it has, and how to make it from its best few. `pages` are those that the catalog holds. */
export type Makers = {
  [Name in keyof Parts]: [entries: number, best: (count: number, pages: Pages) => Parts[Name] | Promise<Parts[Name]>];
};

async function whyNoSuggestions(crawl: FinishedCrawl): Promise<string | null> {
  if (!(await canSuggest(crawl)))
    return `They need the text of the pages. Crawl with ${crawl.state ? '--keep-pages' : '--write suggestions'} to see them.`;
  return crawl.run?.isRunning ? 'They are looked for once the crawl has ended.' : null;
}

/**
 * Reads all that the views need, so the store may be closed afterwards. Only the links to add are left until they are asked for,
 * since they take long. `suggest` gives them then.
 */
export async function viewsOf(
  crawl: FinishedCrawl,
  suggest = () => suggestionsOf(crawl),
): Promise<{ summary: Summary; makers: Makers }> {
  const figures: PageFigures[] = [];
  for (const urls of crawl.pageRanks.graph.names.slices(1024)) figures.push(...(await crawl.store.figures(urls)));
  const audit = await auditOf(crawl);
  const [{ site }, findings] = [audit, await findingsPart(audit)];
  const findingCount = findings.totals.reduce((sum, kind) => sum + kind.findings, findings.aliases.length);
  const whyNone = await whyNoSuggestions(crawl);
  async function suggestions(count: number): Promise<Parts['suggestions']> {
    const all = whyNone ? [] : await suggest();
    return { items: all.slice(0, count).map(({ nodes: _nodes, ...item }) => item), total: all.length };
  }
  const makers: Makers = {
    suggestions: [Infinity, suggestions],
    pages: [figures.length, (count) => pagesPart(crawl, figures, count)],
    findings: [findingCount, (count) => (count < findingCount ? cutFindings(findings, count) : findings)],
    seeds: [crawl.seedTargets.length, (count) => seedsPart(crawl, count)],
    domains: [crawl.visits.length, (count) => domainsPart(crawl, count)],
    others: [site.rows.length + site.resources.length + site.unfetched.length, (count) => othersPart(site, count)],
    facts: [figures.length, (count, pages) => factsPart(site, pages, count)],
    links: [figures.length, (count, pages) => linksPart(crawl, pages, count)],
  };
  return { summary: { ...(await summaryOf(crawl, figures)), whyNoSuggestions: whyNone }, makers };
}

/** With nothing cut. */
export function wholeCatalog(makers: Makers): Catalog {
  const pages = once(() => makers.pages[1](Infinity, null as never));
  const parts = Object.entries(makers).map(([name, [, best]]) => [
    name,
    once(async () => best(Infinity, await pages())),
  ]);
  return { ...Object.fromEntries(parts), pages } as Catalog;
}
