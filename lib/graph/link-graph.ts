import type { Writable } from 'node:stream';
import { checkGraphOptions, type RankOptions } from '../core/options/options.js';
import type { Page } from '../core/records.js';
import { type Takes, gathering } from '../core/stream/record-streams.js';
import { domainOf } from '../core/url/names.js';
import { parseSeed } from '../core/url/seed.js';
import type { Rankable } from './graph.js';
import { digraphsOf, standInsOf } from './link-digraphs.js';
import { LinkStore } from './link-store.js';
import type { Names } from './storage/names.js';

export interface LinkGraph extends Writable, Takes<Pick<Page, 'url' | 'links'>> {
  /** @internal */
  readonly links: LinkStore;
  /** @internal */
  rankable(options: RankOptions): Rankable;
}

function pagesOn(domain: string, names: Names): number[] {
  return ['http://', 'http://www.', 'https://', 'https://www.'].flatMap((start) => {
    // `0` is the character after `/`.
    const [first, end] = [names.from(`${start}${domain}/`), names.from(`${start}${domain}0`)];
    return Array.from({ length: end - first }, (_, at) => first + at);
  });
}

/** A URL means the page where it ends, and a bare domain all its pages. */
function rankablePages(links: LinkStore, options: RankOptions): Rankable {
  const names = links.pageNames;
  const nodeOf = names.nodesById();
  const standIns = standInsOf(links, options);
  function nodesNamed(name: string): number[] {
    const url = parseSeed(name)?.url ?? name;
    if (!name.includes('/') && url !== name) return pagesOn(domainOf(url), names);
    const id = links.pageIdOf(name);
    return id < 0 ? [] : [nodeOf[id]!];
  }
  return {
    // Two pages are linked or not.
    ...digraphsOf(links, { names, nodeOf }, standIns, { ...options, weighted: false }),
    standIns: standIns && Int32Array.from(names.ids, (id) => nodeOf[standIns[id]!] ?? -1),
    nodesNamed,
    noun: 'page',
  };
}

/** Gathers the links of the pages written to it. It also takes arrays of pages, as a batching stage emits them. */
export function linkGraph(options: Pick<RankOptions, 'memoryBytes'> = {}): LinkGraph {
  checkGraphOptions(options);
  const links = new LinkStore(options);
  const stream = gathering((page: Page) => {
    if (typeof page.url !== 'string' || !Array.isArray(page.links))
      throw new TypeError('linkGraph takes pages, which have a url and links');
    links.add(page);
  });
  return Object.assign(stream, { links, rankable: (given: RankOptions) => rankablePages(links, given) });
}
