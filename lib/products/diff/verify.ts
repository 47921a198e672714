import { slices } from '../../core/collections/lists.js';
import type { AnyOptions } from '../../core/options/options.js';
import { Folders } from '../../core/url/folder.js';
import { domainOf } from '../../core/url/names.js';
import { assemble } from '../../crawl/pipeline.js';
import { afterPages } from '../../frontier/checks/after-pages.js';
import { requestPage } from '../../frontier/checks/page-request.js';
import { exclusions } from '../../frontier/link-rules.js';
import type { PluginHost } from '../../frontier/plugin.js';
import { MemoryStore } from '../../store/memory/memory-store.js';
import { type Resource, resourceOf } from '../../store/resource.js';
import type { StoredSeed } from '../../store/store.js';
import { landingsIn, nextUrl } from './landings.js';
import type { Side, State } from './side.js';
import type { UrlMap } from './url-map.js';

const MOST_HOPS = 10;

async function seedsOf({ store }: State): Promise<StoredSeed[]> {
  const seeds: StoredSeed[] = [];
  for await (const batch of store.seeds()) seeds.push(...batch);
  return seeds;
}

/** The URLs to request: old pages that now lie in a folder, and those, or their redirect targets, for which the new crawl has no result. It first clears the answers of an earlier `--verify`. */
async function urlsToAsk(before: Side, after: Side, map: UrlMap, folders: Folders): Promise<Set<string>> {
  const urls = new Set<string>();
  after.moves.clear();
  const compared = before.crawl.pageRanks.order.filter((page) => before.isCompared(page));
  for (const pages of slices(compared, 1024)) {
    const starts = pages.map((page) => map.apply(before.urlOf(page)));
    for (const url of starts) if (folders.at(url)) urls.add(url);
    for (const { url, page, result } of await landingsIn(after, starts, map)) if (page < 0 && !result) urls.add(url);
  }
  return urls;
}

/**
 * Requests the old pages that the new crawl did not, with its options. Each redirect is followed until it meets that crawl.
 * A folder is built again between runs and costs no request, so there nothing is taken from the crawl.
 * The answers are put into `after.moves`, and are outside its budgets and its graph.
 */
export async function verify(
  [old, now]: [State, State],
  [before, after]: [Side, Side],
  map: UrlMap,
  given: AnyOptions,
): Promise<void> {
  const options: AnyOptions = {
    ...now.options,
    ...given,
    maxPages: undefined,
    maxPagesPerDomain: undefined,
    sitemaps: false,
    audit: false,
    extract: [],
  };
  const [oldSeeds, newSeeds] = [await seedsOf(old), await seedsOf(now)];
  const [oldFolders, newFolders] = [new Folders(old.options), new Folders(now.options)];
  const whyExcluded = exclusions(options);
  const urls = await urlsToAsk(before, after, map, newFolders);
  const newDomains = new Set(newSeeds.filter(({ url }) => !newFolders.at(url)).map(({ url }) => domainOf(url)));
  const isOfNewSite = (url: string): boolean => newFolders.at(url) !== undefined || newDomains.has(domainOf(url));
  // The URL at which an old folder stood is no server's.
  const mayAsk = (url: string): boolean =>
    !whyExcluded(url) && (isOfNewSite(url) || (!options.offline && !oldFolders.at(url)));

  function ask(frontier: PluginHost, url: string, hops: number): void {
    if (!mayAsk(url)) return;
    requestPage(frontier, url, {
      mayFollow: () => false,
      async finish(_, answer, summary) {
        const { redirectTo } = answer;
        const isNoPage = answer.outcome === 'ok' && !summary;
        const move: Resource = resourceOf(
          'move',
          url,
          isNoPage ? { ...answer, outcome: 'skipped', reason: 'not-html' } : answer,
          { hops: redirectTo ? [redirectTo] : [], summary },
        );
        after.moves.set(url, move);
        const target = redirectTo ?? summary?.refreshTo;
        const next = target && nextUrl(url, target, after, map);
        if (!next || hops >= MOST_HOPS || urls.has(next)) return;
        urls.add(next);
        const isCrawled = after.pageAt(next) >= 0 || (await now.store.rows([next])).length > 0;
        if (!isCrawled || newFolders.at(next)) ask(frontier, next, hops + 1);
      },
    });
  }

  const plugin = afterPages(async (frontier) => {
    // The old site's seeds open its addresses, as they did for its crawl. Only the new site gets headers.
    for (const seed of [...oldSeeds, ...newSeeds])
      if (seed.isNamed && !oldFolders.at(seed.url)) frontier.trust.name(seed);
    for (const seed of newSeeds) frontier.trust.add(seed, newFolders.at(seed.url) !== undefined);
    for (const url of Array.from(urls)) ask(frontier, url, 0);
  });
  const store = new MemoryStore({ hashes: true, facts: now.store.isAudited ? ['fingerprint'] : [] });
  const setup = { store, options, plugins: [plugin] };
  await assemble([], options, { hasNoReader: true }, () => setup, { consume: () => true }).done;
  after.areMovesNewer = true;
}
