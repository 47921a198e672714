import { slices } from '../../core/collections/lists.js';
import { FACT_COLUMNS } from '../../core/facts/names.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import { templateOf } from '../../crawl/finished/template.js';
import { inDegrees } from '../../graph/storage/digraph.js';
import { type Cells, mapped, type Table } from '../../sinks/table.js';
import { auditOf } from './audit.js';
import { cellsOfFinding, FINDING_COLUMNS } from './finding.js';
import { withContentWords } from './site-pages.js';

export async function findingsTable(crawl: FinishedCrawl): Promise<Table> {
  const { groups } = await auditOf(crawl);
  return {
    columns: FINDING_COLUMNS,
    batches: mapped(
      groups.flatMap(({ findings }) => findings),
      cellsOfFinding,
    ),
  };
}

/** The one sheet of all pages, the best first, as in `pages.csv`. */
export async function factsTable(crawl: FinishedCrawl): Promise<Table> {
  const { store, pageRanks } = crawl;
  const [template, inlinks] = [await templateOf(crawl), inDegrees(pageRanks.graph)];
  async function* batches(): AsyncGenerator<Cells[]> {
    for (const nodes of slices(pageRanks.order)) {
      const urls = pageRanks.graph.names.of(nodes);
      const [stored, figures] = [await store.facts(urls), await store.figures(urls)];
      yield stored.map(({ facts, fingerprint = '' }, at) => {
        const { status, depth, title } = figures[at]!;
        const links = { inlinks: inlinks[nodes[at]!]!, pagerank: pageRanks.printed(nodes[at]!) };
        return {
          url: urls[at]!,
          ...withContentWords(facts!, fingerprint, template),
          indexable: String(facts!.indexable),
          status,
          depth,
          title,
          ...links,
        };
      });
    }
  }
  return { columns: ['url', ...FACT_COLUMNS, 'status', 'depth', 'title', 'inlinks', 'pagerank'], batches: batches() };
}
