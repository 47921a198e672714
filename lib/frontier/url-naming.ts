import { type CrawlOptions, listOf } from '../options.js';
import type { Page } from '../records.js';
import { ignoredParams, paramCutter } from '../url/ignored-params.js';
import { comparable, withoutQuery } from '../url/names.js';

const MAY_HAVE_TWIN = /[?;%]/;

/** Cuts from URLs what the options ignore. */
export class UrlNaming {
  readonly #cutParams: (url: string) => string;
  readonly #ignoresQuery: boolean;

  constructor({ ignoreParam, ignoreQuery = false }: Pick<CrawlOptions, 'ignoreParam' | 'ignoreQuery'>) {
    this.#cutParams = paramCutter(ignoredParams(listOf(ignoreParam)));
    this.#ignoresQuery = ignoreQuery;
  }

  /** The name under which a URL is stored, unless another spelling of it came first. */
  nameOf(url: string): string {
    return this.#cutParams(this.#ignoresQuery ? withoutQuery(url) : url);
  }

  isNamed(url: string, name: string): boolean {
    return comparable(this.nameOf(url)) === comparable(name);
  }

  /** Whether it differs from the name only in spelling or in ignored parameters. A site may insist on those. */
  isVariantOf(url: string, name: string): boolean {
    return comparable(this.#cutParams(url)) === comparable(name);
  }

  /** Gives a page's targets their names, each once. */
  rename(page: Page): void {
    if (page.redirectTo !== null) page.redirectTo = this.nameOf(page.redirectTo);
    if (!page.links.some(({ url }) => MAY_HAVE_TWIN.test(url))) return;
    const seen = new Set<string>();
    for (const link of page.links) link.url = this.nameOf(link.url);
    const links = page.links.filter(({ url }) => seen.size < seen.add(comparable(url)).size);
    if (links.length < page.links.length) page.links = links;
  }
}
