import { slices } from '../../core/collections/lists.js';
import { FACT_COLUMNS } from '../../core/facts/names.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import { type Cells, mapped, type Table } from '../../sinks/table.js';
import { auditOf } from './audit.js';
import { cellsOfFinding, FINDING_COLUMNS } from './finding.js';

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

/** The best page first, as in `pages.csv`. */
export function factsTable({ store, pageRanks: { graph, order } }: FinishedCrawl): Table {
  async function* batches(): AsyncGenerator<Cells[]> {
    for (const nodes of slices(order)) {
      const urls = graph.names.of(nodes);
      const stored = await store.facts(urls);
      yield stored.map(({ facts }, at) => ({ url: urls[at]!, ...facts!, indexable: String(facts!.indexable) }));
    }
  }
  return { columns: ['url', ...FACT_COLUMNS], batches: batches() };
}
