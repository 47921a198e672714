import { unpackAnchors } from '../../core/anchors.js';
import { forbidsFollowing, isUnendorsed } from '../../core/facts/directives.js';
import { hashesOf, packedPlaces } from '../../core/facts/link-places.js';
import type { StoredFacts } from '../../core/facts/names.js';
import { formatCount } from '../../core/format.js';
import { hashOf } from '../../core/hashes.js';
import { type AnyOptions, warn } from '../../core/options/options.js';
import { listOf, PATTERNS } from '../../core/options/rules.js';
import { exclusions } from '../../frontier/link-rules.js';
import { type LinkGraph, linkGraph } from '../../graph/link-graph.js';
import { IdList } from '../../graph/storage/id-list.js';
import { type LinkRow, linkRows, urlsOfIds } from '../../store/sql/link-rows.js';
import { hexOf, type StateReader } from '../../store/sql/reader.js';
import { checkRankable } from '../../store/stored-options.js';

/** What an export ranks without, beyond what the crawl itself left out. */
export type Omissions = Pick<AnyOptions, 'exclude' | 'obeyNofollow'>;

/** The links of everything that a state holds, from this run and earlier ones. No URL stays in memory as a string. */
export async function storedLinks(
  state: StateReader,
  options: AnyOptions,
  omissions: Omissions = {},
): Promise<LinkGraph> {
  const { sql } = state;
  checkRankable(sql.name, { options, facts: state.storedFacts });
  const { mergeDuplicates, onProgress } = options;
  // One config file or object may serve a crawl and its export, so the crawl's own rules change nothing.
  const obeyNofollow = omissions.obeyNofollow === true && !options.obeyNofollow;
  const exclude = PATTERNS.restore!(
    PATTERNS.store!(omissions.exclude).filter((it) => !PATTERNS.store!(options.exclude).includes(it)),
  );
  const wantsContent = options.links === 'content';
  const graph = linkGraph(options);
  const { links } = graph;
  links.dropsLinks = obeyNofollow;
  const whyExcluded = exclusions({ exclude });
  if (listOf(exclude).length > 0) links.isExcluded = (url) => whyExcluded(url) !== null;

  /** By the id in the state, that in `links` plus one. */
  const known = new IdList();
  const idOf = (stored: number): number => known.at(stored) - 1;
  async function learn(ids: number[]): Promise<void> {
    const unknown = new Uint32Array(new Set(ids.filter((id) => known.at(id) === 0))).sort();
    for (let at = 0; at < unknown.length; at += 4096) {
      for (const [id, url] of await urlsOfIds(sql, unknown.subarray(at, at + 4096)))
        known.set(id, links.table.idOf(url) + 1);
    }
  }

  const lacksPlaces = wantsContent && !state.storedFacts.includes('linkPlaces');
  if (lacksPlaces)
    warn(
      options,
      `${sql.name}: it does not say where its links stand, so only those that most pages repeat count as the template's`,
    );
  function placesByWords(targets: number[], anchors: LinkRow[5]): string {
    const texts = lacksPlaces ? unpackAnchors(anchors) : [];
    const urls = texts.map((_, at) => links.table.nameOf(targets[at]!));
    return packedPlaces(urls.map((url, at) => [...hashesOf(url), hashOf(`${url} ${texts[at]!.text}`), 0]));
  }

  function addPage([id, , , , hash, anchors, json]: LinkRow, targets: number[]): void {
    const page = idOf(id);
    const { facts, linkPlaces } = JSON.parse(json ?? '{}') as StoredFacts;
    links.addPage(page, targets);
    if (mergeDuplicates) links.duplicates.add(page, hexOf(hash) || String(id), facts?.canonical);
    if (!wantsContent && !obeyNofollow) return;
    const rels = obeyNofollow ? unpackAnchors(anchors).map(({ rel }) => rel) : [];
    const isClosed = obeyNofollow && forbidsFollowing(facts?.robots ?? '');
    const endorsed = targets.filter((_, at) => !isClosed && !isUnendorsed(rels[at] ?? ''));
    links.content.add(page, endorsed, wantsContent ? (linkPlaces ?? placesByWords(targets, anchors)) : '', links.table);
  }

  const readsFacts = (wantsContent || mergeDuplicates || obeyNofollow) && state.storedFacts.length > 0;
  for await (const rows of linkRows(sql, {
    hash: mergeDuplicates,
    anchors: obeyNofollow || lacksPlaces,
    facts: readsFacts,
  })) {
    const targets = rows.map((cells) => JSON.parse(cells[3]) as number[]);
    await learn(rows.flatMap(([id, , redirectId], at) => [id, redirectId ?? id, ...targets[at]!]));
    for (const [at, cells] of rows.entries()) {
      const [id, outcome, redirectId] = cells;
      if (redirectId !== null) links.addRedirect(idOf(id), idOf(redirectId));
      if (outcome === 'ok') addPage(cells, targets[at]!.map(idOf));
    }
    onProgress?.(`Reading the links of ${formatCount(links.pageIds.length)} pages`);
  }
  return graph;
}
