import { checkGraphOptions, type GroupOptions, type RankOptions } from '../core/options/options.js';
import { lazyRows, type Source } from '../core/stream/record-streams.js';
import { domainOfHost, hostOf } from '../core/url/names.js';
import { parseSeed } from '../core/url/seed.js';
import { siteOfHost } from '../core/url/site.js';
import type { Graph, Rankable } from './graph.js';
import { digraphsOf, standInsOf } from './link-digraphs.js';
import type { LinkGraph } from './link-graph.js';
import type { LinkStore } from './link-store.js';
import { type Digraph, outDegree } from './storage/digraph.js';
import { NameTable } from './storage/name-table.js';
import { Names } from './storage/names.js';
import { largestFirst } from './storage/sort-by-words.js';

export interface DomainRow {
  domain: string;
  /** Distinct other domains that its pages link to. */
  outgoingLinks: number;
  /** Pages crawled there. */
  visitCount: number;
}

/** With the number of pages that were crawled on each domain. */
function rankableDomains(links: LinkStore, options: RankOptions & GroupOptions): Rankable & { visits: Uint32Array } {
  const groupOf = options.groupBy === 'site' ? siteOfHost : domainOfHost;
  const domains = new NameTable();
  const nodeOf = new Int32Array(links.table.length);
  for (let id = 0, lastHost; id < nodeOf.length; id++) {
    const host = hostOf(links.table.nameOf(id));
    nodeOf[id] = host === lastHost ? nodeOf[id - 1]! : domains.idOf(groupOf(host));
    lastHost = host;
  }
  domains.seal();
  const names = new Names(domains);
  const nodes = names.nodesById();
  for (let id = 0; id < nodeOf.length; id++) nodeOf[id] = nodes[nodeOf[id]!]!;
  const visits = new Uint32Array(names.length);
  for (const page of links.pageIds.view()) visits[nodeOf[page]!]!++;

  // A domain is left out when all its URLs are.
  const urlStandIns = standInsOf(links, options);
  const standIns = urlStandIns && new Int32Array(names.length).fill(-1);
  urlStandIns?.forEach((standIn, id) => standIn >= 0 && (standIns![nodeOf[id]!] = nodeOf[id]!));
  function nodesNamed(name: string): number[] {
    const url = parseSeed(name)?.url;
    return [names.indexOf(url ? groupOf(hostOf(url)) : name)].filter((node) => node >= 0);
  }
  return {
    ...digraphsOf(links, { names, nodeOf }, urlStandIns, options),
    standIns,
    nodesNamed,
    noun: 'domain',
    visits,
  };
}

/** The most visited first, then by name. */
export function* domainRows(graph: Digraph, visits: Uint32Array): Generator<DomainRow> {
  for (const node of largestFirst(visits.length, (node) => visits[node]!))
    yield { domain: graph.names.at(node), outgoingLinks: outDegree(graph, node), visitCount: visits[node]! };
}

/** The graph of domains. Give it to `pageRank`, or read it for a row on each domain, most visited first. */
export function byDomain(pages: LinkGraph, options: GroupOptions = {}): Source<DomainRow> & Graph {
  checkGraphOptions(options);
  const { groupBy } = options;
  const rows = lazyRows<DomainRow>(['domain', 'outgoingLinks', 'visitCount'], function* () {
    const { whole, visits } = rankableDomains(pages.links, { groupBy });
    yield* domainRows(whole, visits);
  });
  return Object.assign(rows, { rankable: (given: RankOptions) => rankableDomains(pages.links, { ...given, groupBy }) });
}
