import { slices } from '../../core/collections/lists.js';
import { packReference, type ReferenceList, type Role, unpackReferences } from '../../core/facts/reference-list.js';
import { folderOf, withoutAnchor, withoutFragment, withoutQuery } from '../../core/url/names.js';
import { UrlIndex } from '../../core/url/url-index.js';
import { referenceResolver } from '../../frontier/checks/reference-urls.js';
import type { Resource } from '../../store/resource.js';
import type { Site } from './site.js';
import type { Referrer, Resolved, SitePage } from './site-pages.js';
import { besideSubPath } from './sub-path.js';
import type { Target } from './targets.js';

/** One place where the site names a URL. */
export interface Occurrence extends Resolved {
  referrer: Referrer;
  /** What its href is relative to. */
  base: string;
  /** The referrer, if it is a page. */
  page: SitePage | null;
  /** As written, after any route. Null where there is no `#`. */
  fragment: string | null;
  /** Null where there is no http or https URL. */
  target: Target | null;
}

/** Whether it depends on the folder of its page. */
export const isPathRelative = (href: string): boolean => /^\s*(?![a-z][a-z\d+.-]*:)[^\s/\\?#]/i.test(href);

type Visit = (occurrence: Occurrence) => void;
type Destination = Pick<Occurrence, 'url' | 'target'>;

/** Resolves references. Pages come in the order of their URLs, so neighbours share a folder and most of their hrefs. */
class Reader {
  readonly #site: Site;
  readonly #visit: Visit;
  #folder = '';
  readonly #memo = new Map<string, Destination>();

  constructor(site: Site, visit: Visit) {
    this.#site = site;
    this.#visit = visit;
  }

  read(list: ReferenceList, referrer: Referrer, page: SitePage | null, isWanted?: (href: string) => boolean): void {
    const folder = folderOf(list.base);
    if (folder !== this.#folder) this.#memo.clear();
    this.#folder = folder;
    const urlOf = referenceResolver(list);
    const own = new Map<string, Destination>();
    for (const reference of unpackReferences(list)) {
      const { role, line, href, note } = reference;
      if (isWanted && !isWanted(href)) continue;
      const path = reference.url.includes('#') ? withoutAnchor(href) : withoutFragment(href);
      // What is empty or starts with a query is relative to the page itself.
      const memo = reference.url !== '' || /^(?:[\0- ?]|https?:(?!\/)|$)/i.test(path) ? own : this.#memo;
      const key = role === 'link' ? path : `${role}\t${path}`;
      let destination = memo.get(key);
      if (!destination) {
        const url = urlOf(reference);
        const target = url === null ? null : besideSubPath(href, url, this.#site.targetOf(url, role), this.#site);
        memo.set(key, (destination = { url, target }));
      }
      const start = href.indexOf('#', path.includes('#') ? path.length : 0);
      const fragment = start < 0 ? null : href.slice(start + 1);
      const { url, target } = destination;
      this.#visit({ referrer, base: list.base, page, role, line, href, note, fragment, url, target });
    }
  }
}

function plainList(role: Role, urls: readonly string[]): ReferenceList {
  return { base: urls[0] ?? '', packed: urls.map((url) => packReference(role, 0, url)).join('') };
}

/** Without an audit there are only the links of the graph, and only those that do not lead straight to a page matter. */
function readLinks(site: Site, reader: Reader): void {
  const linksOf = site.crawl.graph.linksTo(new Set(site.rows.map(({ url }) => url)));
  for (const page of site.pages)
    if (linksOf.has(page.url)) reader.read(plainList('link', linksOf.get(page.url)!), page, page);
}

/** Visits every occurrence: in pages, in the style sheets that they load, in sitemaps, and among the seeds. */
export async function eachOccurrence(site: Site, visit: Visit): Promise<void> {
  const sheets = new UrlIndex<Resource>(site.folders);
  for (const resource of site.resources) if (resource.kind === 'style') sheets.set(resource.url, resource);
  const loaded = new Map<Resource, Referrer & { last?: Referrer }>();
  const reader = new Reader(site, (occurrence) => {
    visit(occurrence);
    const { role, url, referrer } = occurrence;
    const sheet = role === 'style' && url !== null && sheets.get(url);
    if (!sheet) return;
    const loader = loaded.get(sheet) ?? { url: withoutQueryInFolder(sheet.url), stake: 0 };
    if (loader.last !== referrer) loader.stake = Math.min(loader.stake + referrer.stake, 1);
    loaded.set(sheet, Object.assign(loader, { last: referrer }));
  });
  const withoutQueryInFolder = (url: string): string => (site.folders.at(url) ? withoutQuery(url) : url);

  // A folder need have no index, unless something links to it.
  const seeds = site.crawl.seeds.filter((url) => !site.folders.at(url) && !site.targetOf(url).page);
  reader.read(plainList('link', seeds.sort()), { url: '', stake: 1 }, null);
  if (!site.options.audit) return readLinks(site, reader);
  for (const pages of slices(site.pages)) {
    const stored = await site.crawl.store.facts(pages.map(({ url }) => url));
    pages.forEach((page, at) => stored[at]!.references && reader.read(stored[at]!.references, page, page));
  }
  // From another folder, a page's relative links lead elsewhere.
  for (const page of site.pages) {
    const urls = page.aliases.flatMap(({ url }) => (folderOf(url) === folderOf(page.url) ? [] : url));
    for (const [at, { references }] of (urls.length > 0 ? await site.crawl.store.facts(urls) : []).entries())
      if (references) reader.read(references, { url: urls[at]!, stake: page.stake }, page, isPathRelative);
  }
  // Reading a sheet adds its imports to `loaded`, so this loop visits them too.
  for (const [{ references }, { url, stake }] of loaded) if (references) reader.read(references, { url, stake }, null);
  for (const { kind, url, references, file } of site.resources)
    if ((kind === 'sitemap' || kind === 'rules') && references) reader.read(references, { url, stake: 0, file }, null);
}
