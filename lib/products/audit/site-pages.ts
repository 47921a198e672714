import { countsOf, listAt } from '../../core/collections/lists.js';
import { wordsOutside } from '../../core/facts/fingerprint.js';
import type { PageFacts } from '../../core/facts/names.js';
import {
  type Reference,
  type ReferenceList,
  type Role,
  unpackReferences,
  IN_BODY,
} from '../../core/facts/reference-list.js';
import { SpillingList } from '../../core/files/spilling-list.js';
import { NEEDS_SCRIPTS } from '../../core/http/evidence.js';
import { fileForm } from '../../core/url/names.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import type { Seen } from '../../crawl/finished/soft-not-found.js';
import { referenceResolver } from '../../frontier/checks/reference-urls.js';
import { inDegrees } from '../../graph/storage/digraph.js';

/** Something that names URLs: a page, a style sheet or a sitemap. For the seeds themselves the URL is empty. */
export interface Referrer {
  url: string;
  /** The rank of the page, or of the pages that load the style sheet. */
  stake: number;
  /** Its path from its folder, where the URL does not spell that. */
  file?: string;
}

/** A reference with its absolute URL, if it has one. */
export type Resolved = Omit<Reference, 'url'> & { url: string | null };

/** A page as the checks see it. What only an audit reads is null or empty without one. */
export interface SitePage extends Referrer {
  /** The other URLs under which the same file was fetched. */
  aliases: readonly Pick<SitePage, 'url' | 'facts'>[];
  title: string;
  hash: string;
  status: number | null;
  depth: number | null;
  /** It is empty without JavaScript, and was not rendered. */
  isShell: boolean;
  h1Count: number;
  /** From other pages. */
  inlinks: number;
  facts: PageFacts | null;
  ids: string | null;
  fingerprint(): string;
  /** Its canonical URLs, translations and refreshes. */
  pointers: readonly Resolved[];
}

const POINTERS: Role[] = ['canonical', 'hreflang', 'refresh'];

/** One for all pages, since most have none. */
const NONE = Object.freeze([]);

function pointersIn(list: ReferenceList | null | undefined): readonly Resolved[] {
  const all = list ? unpackReferences(list, 'no links') : [];
  const pointers = all.filter(({ role, note }) => POINTERS.includes(role) && !note.startsWith(IN_BODY));
  if (pointers.length === 0) return NONE;
  const urlOf = referenceResolver(list!);
  // A part of the list would keep all of it in memory.
  return structuredClone(pointers.map((reference) => ({ ...reference, url: urlOf(reference) })));
}

/** Of the URLs of one file, the lowest score wins: indexable first, then without a query, then ending in `/` or in `.html` other than `index.html`. */
function preference({ url, facts }: SitePage): number {
  return (
    4 * Number(facts?.indexable === false) +
    2 * Number(url.includes('?')) +
    Number(!/(?:\/|(?<!\/index)\.html)$/.test(url))
  );
}

/** A server gives one file under several URLs, and that is one page, as in a folder. */
function withoutAliases(pages: SitePage[]): SitePage[] {
  const counts = countsOf(pages.map(({ hash }) => hash));
  const isAlone = ({ hash }: SitePage): boolean => hash === '' || counts.get(hash) === 1;
  const byFile = new Map<string, SitePage[]>();
  for (const page of pages)
    if (!isAlone(page)) listAt(byFile, `${fileForm(page.url).replace(/\/$/, '')} ${page.hash}`).push(page);
  const joined = Array.from(byFile.values(), (same) => {
    const [page, ...others] = same.sort((a, b) => preference(a) - preference(b)) as [SitePage, ...SitePage[]];
    if (others.length > 0) page.aliases = others.map(({ url, facts }) => ({ url, facts }));
    for (const other of others) {
      page.stake += other.stake;
      page.inlinks += other.inlinks;
      if ((other.depth ?? Infinity) < (page.depth ?? Infinity)) page.depth = other.depth;
    }
    return page;
  });
  return [...pages.filter(isAlone), ...joined].sort((a, b) => (a.url < b.url ? -1 : 1));
}

/** A page's markup may not say what its template is, but the other pages do. */
export function withContentWords(facts: PageFacts, fingerprint: string, template: ReadonlySet<number>): PageFacts {
  const words = wordsOutside(fingerprint, template);
  return words ? { ...facts, words } : facts;
}

/** In the order of their URLs. */
export async function sitePages(
  crawl: FinishedCrawl,
  template: ReadonlySet<number>,
  isPage: (page: Seen) => boolean,
): Promise<SitePage[]> {
  const {
    store,
    pageRanks: { graph, scores },
  } = crawl;
  const inlinks = inDegrees(graph);
  const pages: SitePage[] = [];
  const fingerprints = new SpillingList<string>();
  let node = -1;
  for (const urls of graph.names.slices()) {
    const [figures, stored] = [await store.figures(urls), await store.facts(urls)];
    for (const [at, url] of urls.entries()) {
      const { title, hash, status, depth, detail } = figures[at]!;
      const { facts = null, ids = null, fingerprint = '', h1Count = 0, references } = stored[at]!;
      node++;
      if (!isPage({ url, title, hash, fingerprint })) continue;
      pages.push({
        url,
        stake: scores[node]!,
        aliases: NONE,
        title,
        hash,
        status,
        depth,
        isShell: detail === NEEDS_SCRIPTS,
        h1Count,
        inlinks: inlinks[node]!,
        facts: facts && withContentWords(facts, fingerprint, template),
        ids,
        fingerprint: fingerprints.at.bind(fingerprints, fingerprints.push(fingerprint)),
        pointers: pointersIn(references),
      });
    }
  }
  return withoutAliases(pages);
}
