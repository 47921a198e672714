import { hasSorted, slices } from '../../../core/collections/lists.js';
import type { FinishedCrawl } from '../../../crawl/finished/finished-crawl.js';
import { ContentLinks } from '../../../graph/content-links.js';
import type { Table } from '../../../sinks/table.js';
import { type LinkBatch, linkRows } from './rows.js';

/** For each page the ids of the URLs that its content links to. Null unless the crawl has noted where its links stand. */
async function contentTargets({ store, graph, options }: FinishedCrawl): Promise<Map<number, Uint32Array> | null> {
  if (!store.storedFacts.includes('linkPlaces')) return null;
  const [content, rows] = [new ContentLinks(options.memoryBytes), graph.rows()];
  for (const ids of slices(graph.pageIds.view()))
    for (const { linkPlaces = '' } of await store.facts(ids.map((id) => graph.table.nameOf(id)))) {
      const [page, targets] = rows.next().value!;
      content.add(page, [...targets], linkPlaces, graph.table);
    }
  const targets = new Map<number, Uint32Array>();
  content.eachRow((page, ids) => targets.set(page, new Uint32Array(ids).sort()));
  return targets;
}

export async function linkBatches(
  crawl: FinishedCrawl,
): Promise<{ columns: string[]; batches: AsyncIterable<LinkBatch> }> {
  const { store, pageRanks, graph } = crawl;
  const content = await contentTargets(crawl);
  async function* batches(): AsyncGenerator<LinkBatch> {
    for (const sources of pageRanks.graph.names.slices()) {
      const { urls, pages } = await store.packedLinks(sources);
      const inContent = pages.map(([targets], page) => {
        const own = content?.get(graph.table.find(sources[page]!));
        return own && targets.map((target) => hasSorted(own, graph.table.find(urls.get(target)!)));
      });
      yield { sources, urls, pages, inContent };
    }
  }
  return { columns: ['source', 'target', 'text', 'rel', ...(content ? ['content'] : [])], batches: batches() };
}

export async function linksTable(crawl: FinishedCrawl): Promise<Table> {
  const { columns, batches } = await linkBatches(crawl);
  return { columns, batches: linkRows(batches) };
}
