// The graphs of a crawl, in which each URL counts as a page, or as its domain.
import { InputError } from '../core/input-error.js';
import type { RankOptions } from '../core/options/options.js';
import type { LinkStore, VisitRow } from './link-store.js';
import { type Digraph, digraph, type VisitEdge } from './storage/digraph.js';
import type { Names } from './storage/names.js';

export interface Grouping {
  names: Names;
  /** For each id its node, or -1. */
  nodeOf: Int32Array;
}

function lacking(option: string): InputError {
  return new InputError(`${option}: the pages were read without it; give it to the crawl too`);
}

/** For each id, the one that it counts as, or -1 if it is left out. Null where each counts as itself. */
export function standInsOf(links: LinkStore, { mergeDuplicates }: RankOptions): Int32Array | null {
  const { table, duplicates, isExcluded } = links;
  if (!mergeDuplicates && !isExcluded) return null;
  if (mergeDuplicates && duplicates.pages < links.pageIds.length) throw lacking('mergeDuplicates');
  const kept = Int32Array.from({ length: table.length }, (_, id) => (isExcluded?.(table.nameOf(id)) ? -1 : id));
  const isLeftOut = (id: number): boolean => kept[id]! < 0;
  return mergeDuplicates ? duplicates.standIns(links, isLeftOut).map((to, id) => (isLeftOut(id) ? -1 : to)) : kept;
}

function digraphOf(
  links: LinkStore,
  rows: Pick<LinkStore, 'eachRow'>,
  { names, nodeOf }: Grouping,
  { weighted = false, memoryBytes, onProgress }: RankOptions,
): Digraph {
  const { redirectTargets, added } = links;
  // A link ends where its redirects do.
  const targetOf = nodeOf.map((_, id) => nodeOf[redirectTargets[id]!]!);
  function walk(visit: VisitEdge): void {
    // A page gives a node one edge, however many of its links lead there.
    const lastPageTo = new Int32Array(names.length).fill(-1);
    const visitRow: VisitRow = (page, ids, start, end) => {
      const source = nodeOf[page] ?? -1;
      for (let at = start; source >= 0 && at < end; at++) {
        const target = targetOf[ids[at]!] ?? -1;
        if (target < 0 || lastPageTo[target] === page) continue;
        lastPageTo[target] = page;
        visit(source, target, 1);
      }
    };
    rows.eachRow((page, ids, start, end) => {
      visitRow(page, ids, start, end);
      if (added.has(page)) visitRow(page, added.get(page)!, 0, added.get(page)!.length);
    });
  }
  return digraph(names, walk, { edges: links.linkCount, isWeighted: weighted, memoryBytes, onProgress });
}

/** With all links, and with those that carry rank. They are one graph if no option tells them apart. */
export function digraphsOf(
  links: LinkStore,
  grouping: Grouping,
  standIns: Int32Array | null,
  options: RankOptions,
): { whole: Digraph; counted: Digraph } {
  const whole = digraphOf(links, links, grouping, options);
  const choosesLinks = options.links === 'content' || links.dropsLinks;
  if (!choosesLinks && !standIns) return { whole, counted: whole };
  if (choosesLinks && links.content.pages < links.pageIds.length) throw lacking("links: 'content'");
  const nodeOf = standIns?.map((id) => (id < 0 ? -1 : grouping.nodeOf[id]!)) ?? grouping.nodeOf;
  return { whole, counted: digraphOf(links, choosesLinks ? links.content : links, { ...grouping, nodeOf }, options) };
}
