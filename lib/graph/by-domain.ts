import { checkOptions, type GroupOptions } from '../options/options.js';
import type { Source } from '../stream/typed.js';
import { domainOfHost, hostOf } from '../url/names.js';
import { siteOfHost } from '../url/site.js';
import { type Digraph, outDegree } from './digraph.js';
import { Numbering } from './id-list.js';
import { lazyRows } from './lazy-rows.js';
import type { Graph, LinkGraph } from './link-graph.js';

export interface DomainRow {
  domain: string;
  /** Distinct other domains that its pages link to. */
  outgoingLinks: number;
  /** Pages crawled there. */
  visitCount: number;
}

interface Domains {
  graph: Digraph;
  visits: Map<string, number>;
}

/** The graph of domains. Give it to `pageRank`, or read it for a row on each domain, most visited first. */
export function byDomain(pages: LinkGraph, options: GroupOptions = {}): Source<DomainRow> & Graph {
  checkOptions(options);
  const groupOf = options.groupBy === 'site' ? siteOfHost : domainOfHost;
  let cache: { version: number; domains: Domains } | undefined;
  const domains = (): Domains => {
    const version = pages.version;
    if (cache?.version !== version) cache = { version, domains: group(pages, groupOf) };
    return cache.domains;
  };
  const rows = lazyRows<DomainRow>(['domain', 'outgoingLinks', 'visitCount'], () => rowsOf(domains()));
  return Object.assign(rows, { digraph: () => domains().graph });
}

function group(pages: LinkGraph, groupOf: (host: string) => string): Domains {
  const domains = new Numbering();
  const idByHost = new Map<string, number>();
  const domainIds = Int32Array.from(pages.urls, (url) => {
    const host = hostOf(url);
    let id = idByHost.get(host);
    if (id === undefined) idByHost.set(host, (id = domains.idOf(groupOf(host))));
    return id;
  });
  const counts = new Uint32Array(domains.names.length);
  for (const page of pages.pages) counts[domainIds[page]!]!++;
  const graph = pages.digraphOf(domains.names, domainIds);
  return { graph, visits: new Map(domains.names.map((name, id) => [name, counts[id]!])) };
}

function rowsOf({ graph, visits }: Domains): DomainRow[] {
  // The sort is stable, and the nodes are in the order of their names.
  return graph.names
    .map((domain, node) => ({ domain, outgoingLinks: outDegree(graph, node), visitCount: visits.get(domain)! }))
    .sort((a, b) => b.visitCount - a.visitCount);
}
