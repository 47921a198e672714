import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import type { PageFigures } from '../../store/store.js';
import { auditOf } from '../audit/audit.js';
import type { Site } from '../audit/site.js';
import { once } from './catalog/slice.js';
import type { Catalog, Findings, Summary } from './catalog/types.js';
import { findingsPart } from './findings-part.js';
import { domainsPart, factsPart, linksPart, othersPart, pagesPart, seedsPart } from './parts.js';
import { summaryOf } from './summary.js';

/** All that the views need from the store. Once it is read, the store may be closed. */
export interface Contents {
  crawl: FinishedCrawl;
  site: Site;
  /** By node. */
  figures: PageFigures[];
  summary: Summary;
  findings: Findings;
}

export async function contentsOf(crawl: FinishedCrawl): Promise<Contents> {
  const figures: PageFigures[] = [];
  for (const urls of crawl.pageRanks.graph.names.slices(1024)) figures.push(...(await crawl.store.figures(urls)));
  const audit = await auditOf(crawl);
  return {
    crawl,
    site: audit.site,
    figures,
    summary: await summaryOf(crawl, figures),
    findings: await findingsPart(audit),
  };
}

/** With nothing cut. */
export function wholeCatalog({ crawl, site, figures, findings }: Contents): Catalog {
  const pages = once(() => pagesPart(crawl, figures));
  return {
    pages,
    seeds: once(() => seedsPart(crawl)),
    domains: once(() => domainsPart(crawl)),
    others: once(() => othersPart(site)),
    findings: async () => findings,
    links: once(async () => linksPart(crawl, await pages())),
    facts: once(async () => factsPart(site, await pages())),
  };
}
