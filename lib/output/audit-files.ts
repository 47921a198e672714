import { FACT_COLUMNS } from '../facts/page-facts.js';
import { auditOf } from '../findings/audit.js';
import { cellsOfFinding, FINDING_COLUMNS } from '../findings/finding.js';
import { slices } from '../collections/slices.js';
import type { RankedCrawl } from '../results/ranked-crawl.js';
import { type Cells, mapped, type Table } from './tables.js';

export async function findingsTable(crawl: RankedCrawl): Promise<Table> {
  const { groups } = await auditOf(crawl);
  return {
    columns: FINDING_COLUMNS,
    batches: mapped(
      groups.flatMap(({ findings }) => findings),
      cellsOfFinding,
    ),
  };
}

/** The best page first, as in `pages.csv`. */
export function factsTable({ store, pages: { graph, order } }: RankedCrawl): Table {
  async function* batches(): AsyncGenerator<Cells[]> {
    for (const nodes of slices(order)) {
      const urls = graph.names.of(nodes);
      const stored = await store.facts(urls);
      yield stored.map(({ facts }, at) => ({ url: urls[at]!, ...facts!, indexable: String(facts!.indexable) }));
    }
  }
  return { columns: ['url', ...FACT_COLUMNS], batches: batches() };
}
