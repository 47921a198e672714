import { slices } from '../../core/collections/lists.js';
import { cssUrls } from '../../core/facts/css-urls.js';
import { hasBlocks } from '../../core/facts/fingerprint.js';
import { packReference, type ReferenceList, unpackReferences } from '../../core/facts/reference-list.js';
import { isDeclaredHtml, looksLikeHtml } from '../../core/http/classify.js';
import { isUnanswered } from '../../core/http/evidence.js';
import { bareAnswer, gatheringInto, lengthOf, type Subrequest } from '../../core/http/messages.js';
import { DEFAULTS } from '../../core/options/options.js';
import { UrlIndex } from '../../core/url/url-index.js';
import { type Resource, resourceKey, resourceOf } from '../../store/resource.js';
import type { Row, Store } from '../../store/store.js';
import { subrequestTask } from '../hosts/task.js';
import { exclusions } from '../link-rules.js';
import type { PluginFactory, PluginHost } from '../plugin.js';
import { UrlNaming } from '../url-naming.js';
import { afterPages } from './after-pages.js';
import { betterKnown, endingOf } from './link-checks.js';
import { isFollowed, mayLeaveScopeFor, namesPage, referenceResolver } from './reference-urls.js';
import { probeSites, ruleResources } from './site-probes.js';

/** A server can make up imports without end. */
const MAX_IMPORT_DEPTH = 16;
/** Until a file is known to be there, it stands for no other URL. */
const UNANSWERED = { status: 404 };

/** Asks once for each URL that the pages name and the crawl has not followed, and reads the style sheets among them. */
export function assetChecks(results: Store): PluginFactory {
  return afterPages((frontier) => new AssetChecks(frontier).run(results));
}

function referencesIn(css: string, base: string): ReferenceList {
  const rows = cssUrls(css).map(({ href, line, isImport }) => packReference(isImport ? 'style' : 'asset', line, href));
  return { base, packed: rows.join('') };
}

class AssetChecks {
  readonly #frontier: PluginHost;
  readonly #naming: UrlNaming;
  readonly #isLeftOut: (url: string) => unknown;
  /** What has an answer or has been asked for, and the style sheets among that. */
  readonly #known: UrlIndex<Pick<Row, 'status'>>;
  readonly #read: UrlIndex<Pick<Row, 'status'>>;
  /** What earlier runs found of the resources that are due again. */
  readonly #earlier = new Map<string, Resource>();

  constructor(frontier: PluginHost) {
    this.#frontier = frontier;
    this.#naming = new UrlNaming(frontier.options);
    this.#isLeftOut = exclusions(frontier.options);
    this.#known = new UrlIndex(frontier.folders);
    this.#read = new UrlIndex(frontier.folders);
  }

  async run(results: Store): Promise<void> {
    const pages = await results.pageUrls();
    const due = await results.dueResourceKeys();
    const all = (await results.resources()).filter(({ kind }) => !['sitemap', 'move', 'rules'].includes(kind));
    for (const resource of all) if (due.has(resourceKey(resource))) this.#earlier.set(resourceKey(resource), resource);
    const resources = all.filter((it) => !this.#earlier.has(resourceKey(it)) && !isUnanswered(it));
    for (const url of pages) this.#known.set(url, { status: 200 });
    for await (const rows of results.otherRows()) for (const row of rows) this.#known.set(row.url, row);
    const rules = this.#frontier.folders.all.flatMap(ruleResources);
    await Promise.all(rules.map((it) => this.#frontier.store.saveResource(it)));
    for (const resource of resources) {
      this.#known.set(resource.url, resource);
      if (resource.kind === 'style') this.#read.set(resource.url, resource);
    }
    const wanted = new Map<string, boolean>();
    for (const { references } of [...resources, ...rules]) this.#gather(references, wanted);
    // A probe is compared with a page by its blocks.
    const comparable: string[] = [];
    for (const urls of slices(pages))
      for (const [at, { references, fingerprint = '' }] of (await results.facts(urls)).entries()) {
        this.#gather(references, wanted);
        if (hasBlocks(fingerprint)) comparable.push(urls[at]!);
      }
    probeSites(this.#frontier, comparable, resources);
    this.#askFor(wanted, 0);
  }

  /** Notes for each URL whether it is a style sheet. */
  #gather(list: ReferenceList | null | undefined, wanted: Map<string, boolean>): void {
    if (!list) return;
    const { store, options } = this.#frontier;
    const urlOf = referenceResolver(list);
    for (const reference of unpackReferences(list, 'no links')) {
      const { role } = reference;
      const written = isFollowed(role) ? null : urlOf(reference);
      if (written === null) continue;
      const url = namesPage(role) ? this.#naming.nameOf(written) : written;
      if (mayLeaveScopeFor(role, options) || store.isInScope(url)) wanted.set(url, wanted.get(url) || role === 'style');
    }
  }

  #askFor(wanted: Map<string, boolean>, depth: number): void {
    for (const [url, isStyle] of [...wanted].sort(([a, isA], [b, isB]) => +isB - +isA || (a < b ? -1 : 1))) {
      if ((isStyle ? this.#read : this.#known).get(url) || this.#isLeftOut(url)) continue;
      this.#known.set(url, UNANSWERED);
      if (isStyle) this.#read.set(url, UNANSWERED);
      this.#ask(url, isStyle, depth);
    }
  }

  /** With GET, since hosts of assets often get HEAD wrong. Only a style sheet's body is waited for. */
  #ask(url: string, isStyle: boolean, depth: number): void {
    const { hosts, store, options } = this.#frontier;
    // A style sheet has to be read, since it names further assets.
    const cache = isStyle || store.isInScope(url) ? null : this.#frontier.linkCache;
    const cached = cache?.get(url);
    const hops = [...(cached?.hops ?? [])];
    const chunks: Buffer[] = [];
    let isOffLimits = false;
    const subrequest: Subrequest = {
      purpose: 'check',
      maxBytes: options.maxBodyBytes ?? DEFAULTS.maxBodyBytes,
      mayFollow(target) {
        hops.push(target);
        isOffLimits = options.offline === true && !store.isInScope(target);
        return !isOffLimits;
      },
      finish: async (landing, answer) => {
        const isRead = isStyle && answer.outcome === 'ok';
        const references = isRead ? referencesIn(Buffer.concat(chunks).toString(), landing) : undefined;
        const ending = isOffLimits ? bareAnswer('skipped', 'offline') : endingOf(answer, options);
        const bytes =
          cached?.bytes ?? (Number(answer.headers['content-length']) || (isRead ? lengthOf(chunks) : undefined));
        const isHtml = (isDeclaredHtml(answer.headers) && looksLikeHtml(answer.start ?? Buffer.of())) || undefined;
        const isImage = String(answer.headers['content-type']).startsWith('image/') || undefined;
        const kind = isStyle ? 'style' : 'asset';
        const found = resourceOf(
          kind,
          url,
          { ...ending, isCut: answer.isCut },
          { hops, references, bytes, isHtml, isImage },
        );
        if (!cached && found.outcome === 'checked') cache?.add(found);
        await store.saveResource(betterKnown(found, this.#earlier.get(resourceKey(found))));
        const imported = new Map<string, boolean>();
        if (depth < MAX_IMPORT_DEPTH) this.#gather(references, imported);
        this.#askFor(imported, depth + 1);
      },
    };
    if (isStyle) subrequest.open = gatheringInto(chunks);
    hosts.enqueue({
      ...subrequestTask(url, subrequest),
      ending: cached ? bareAnswer('ok', null, cached.status) : null,
    });
  }
}
