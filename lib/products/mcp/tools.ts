// Each tool: what an agent is told of it, its parameters as JSON Schema, and what it does.
import { derived } from '../../core/collections/lists.js';
import { InputError } from '../../core/input-error.js';
import { FINDING_KINDS, severityOf } from '../../core/options/finding-kinds.js';
import { withoutAnchor } from '../../core/url/names.js';
import { type FinishedCrawl, pageUrlIn } from '../../crawl/finished/finished-crawl.js';
import { auditOf } from '../audit/audit.js';
import { cellsOfFinding } from '../audit/finding.js';
import { reasonsFor } from '../links/explain.js';
import { rowOf, suggestionsIn } from '../links/outputs.js';
import { type Excerpt, readFromState, readFromWeb } from '../markdown/read.js';
import { askIn } from '../search/ask.js';
import { indexWarning } from '../search/search.js';
import type { Access } from './access.js';
import type { Site, Sites } from './sites.js';

export interface Context {
  sites: Sites;
  access: Access;
  /** The most pages of one crawl. */
  maxPages: number;
}

interface Parameters {
  url: string;
  site?: string;
  question: string;
  kind?: string;
  severity?: string;
  scope?: string;
  max_pages?: number;
  refresh?: boolean;
  limit?: number;
  offset?: number;
}

export interface Tool {
  description: string;
  properties: Partial<Record<keyof Parameters, object>>;
  required?: (keyof Parameters)[];
  /** It may make requests. */
  isOnline?: boolean;
  run(parameters: Parameters, context: Context): Promise<object>;
}

const USUAL_PAGES = 300;
const READ_LENGTH = 12_000;
const ANSWER_LENGTH = 2500;
const LINKS_SHOWN = 10;

const text = (description: string): object => ({ type: 'string', maxLength: 4000, description });
const SITE = text('A site as status names it. The default is the latest.');
const OFFSET = { type: 'integer', minimum: 0, maximum: 1e9, description: 'The next_offset of the answer before.' };
const paging = (maximum: number): Tool['properties'] => ({
  site: SITE,
  limit: { type: 'integer', minimum: 1, maximum },
  offset: OFFSET,
});

function pageOf<T>(
  items: readonly T[],
  { offset = 0, limit = 20 }: Parameters,
): { items: T[]; total: number; next_offset?: number } {
  const end = offset + limit;
  return { items: items.slice(offset, end), total: items.length, next_offset: end < items.length ? end : undefined };
}

/** Every answer names its site, and says if the crawl is partial. */
async function from(site: Site, read: (crawl: FinishedCrawl) => Promise<object>): Promise<object> {
  const { phase, pages, partial, error } = await site.status();
  if (pages === 0)
    throw new InputError(
      phase === 'running'
        ? 'the crawl has no page yet; call status until it is done'
        : (error ?? 'the crawl got no page'),
    );
  return { site: site.name, partial, ...(await site.read(read)) };
}

function partOf({ markdown, ...page }: Excerpt, offset = 0): object {
  const isLast = offset + READ_LENGTH >= markdown.length;
  const piece = markdown.slice(offset, offset + READ_LENGTH);
  const cut = piece.lastIndexOf('\n') + 1;
  const part = isLast ? piece : cut > READ_LENGTH / 2 ? piece.slice(0, cut) : piece.replace(/[\ud800-\udbff]$/, '');
  return {
    ...page,
    text: part,
    total_characters: markdown.length,
    next_offset: isLast ? undefined : offset + part.length,
  };
}

/** Each call opens the state anew, but the ranks stay the same object for as long as the state does not change. */
const lastingAudit = derived(auditOf, ({ pageRanks }) => pageRanks);

export const TOOLS: Record<string, Tool> = {
  crawl: {
    description:
      'Starts to crawl and index a site, and returns at once. Call status until its phase is done. The same call later goes on from the cache.',
    properties: {
      url: text('Where to start, such as https://example.com/docs/'),
      scope: { enum: ['prefix', 'domain', 'site'], description: "prefix, the default, stays under the URL's folder." },
      max_pages: { type: 'integer', minimum: 1, description: `The default is ${USUAL_PAGES}.` },
      refresh: { type: 'boolean', description: 'Fetch the cached pages again.' },
    },
    required: ['url'],
    isOnline: true,
    async run({ url, scope = 'prefix', max_pages = USUAL_PAGES, refresh = false }, { sites, access, maxPages }) {
      const request = { ...access.grant(url), scope, refresh, maxPages: Math.min(max_pages, maxPages) };
      return { site: sites.crawl(request).name, url: request.seed, phase: 'running', max_pages: request.maxPages };
    },
  },
  status: {
    description: 'Says how far a crawl is, and which sites there are.',
    properties: { site: SITE },
    run: async ({ site }, { sites }) => ({
      ...(sites.all.length > 0 && (await sites.named(site).status())),
      sites: sites.all.slice(-50).map(({ name }) => name),
    }),
  },
  ask: {
    description: 'Finds the sections of a crawled site that best answer a question in plain words, each with its URL.',
    properties: { question: text('In the language of the site.'), ...paging(10) },
    required: ['question'],
    run: ({ site, question, limit = 5, offset = 0 }, { sites }) =>
      from(sites.named(site), async ({ state }) => {
        if (sites.named(site).process)
          throw new InputError('the index is built when the crawl ends; call status until it is done');
        const all = await askIn(state!.sql, question, { limit: Math.min(offset + limit + 1, 100) });
        const items = all
          .slice(offset, offset + limit)
          .map((it) => (it.text.length > ANSWER_LENGTH ? { ...it, text: `${it.text.slice(0, ANSWER_LENGTH)}…` } : it));
        return {
          items,
          next_offset: all.length > offset + limit ? offset + limit : undefined,
          warning: (await indexWarning(state!.sql)) ?? undefined,
        };
      }),
  },
  read: {
    description:
      'Gives a page as Markdown, or with a #fragment one section of it. It comes from a crawl that has the page, or else from the web.',
    properties: { url: text('With or without a fragment.'), offset: OFFSET },
    required: ['url'],
    isOnline: true,
    async run({ url, offset }, { sites, access }) {
      for (const site of sites.all.toReversed()) {
        const hasPages = (await site.status()).pages > 0;
        const found =
          hasPages && (await site.read(async (crawl) => pageUrlIn(crawl, url) && readFromState(crawl, url)));
        if (found) return { site: site.name, ...partOf(found, offset) };
      }
      return partOf(await readFromWeb(url, { ...access.grant(url).options, onWarning() {} }), offset);
    },
  },
  findings: {
    description: 'Lists what is broken on a crawled site, the worst first: links, images, fragments, titles and more.',
    properties: { kind: { enum: FINDING_KINDS }, severity: { enum: ['error', 'warning', 'notice'] }, ...paging(50) },
    run: (parameters, { sites }) =>
      from(sites.named(parameters.site), async (crawl) => {
        const { groups, skipped } = await lastingAudit(crawl);
        const wanted = groups.filter(
          ({ kind }) =>
            (parameters.kind ?? kind) === kind && (parameters.severity ?? severityOf(kind)) === severityOf(kind),
        );
        const counts: Record<string, number> = {};
        for (const { kind, findings } of wanted) counts[kind] = (counts[kind] ?? 0) + findings.length;
        const page = pageOf(
          wanted.flatMap(({ findings }) => findings),
          parameters,
        );
        return {
          counts,
          not_checked_without: skipped.size > 0 ? Object.fromEntries(skipped) : undefined,
          ...page,
          items: page.items.map(cellsOfFinding),
        };
      }),
  },
  why: {
    description:
      'Says how a page was reached and where its rank comes from, or which rule kept a URL out of the crawl.',
    properties: { url: text('A URL, or a domain.'), site: SITE },
    required: ['url'],
    run: ({ site, url }, { sites }) =>
      from(sites.named(site), async (crawl) => {
        const { linksIn, linksOut, chain, ...reasons } = await reasonsFor(url, crawl);
        return {
          ...reasons,
          chain: chain.slice(-LINKS_SHOWN),
          linksIn: linksIn.slice(0, LINKS_SHOWN),
          linksOut: linksOut.slice(0, LINKS_SHOWN),
        };
      }),
  },
  suggest_links: {
    description:
      "Lists words of a site's text that should link to another of its pages, each with the share by which that page's PageRank would rise.",
    properties: { url: text('Only the links to or from this page.'), ...paging(50) },
    run: (parameters, { sites }) =>
      from(sites.named(parameters.site), async (crawl) => {
        const url = parameters.url && pageUrlIn(crawl, parameters.url);
        if (parameters.url && !url) throw new InputError('that URL is no page of the crawl');
        const all = await suggestionsIn(crawl);
        return pageOf(
          all.filter(({ source, target }) => !url || source === url || withoutAnchor(target) === url).map(rowOf),
          parameters,
        );
      }),
  },
};
