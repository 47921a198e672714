import { type CrawlOptions, isRendering } from '../core/options/options.js';
import { listOf } from '../core/options/rules.js';
import type { Folders } from '../core/url/folder.js';
import { ignoredParams, paramCutter } from '../core/url/ignored-params.js';
import { comparable, withoutQuery } from '../core/url/names.js';
import { type Seed, withRoute } from '../core/url/seed.js';

/** Cuts from URLs what the options ignore. */
export class UrlNaming {
  readonly #cutParams: (url: string) => string;
  readonly #ignoresQuery: boolean;
  readonly #hasRoutes: boolean;
  readonly #folders: Folders | undefined;

  /** With `folders`, the URLs of one file get one name. */
  constructor(
    { ignoreParam, ignoreQuery = false, render }: Pick<CrawlOptions, 'ignoreParam' | 'ignoreQuery' | 'render'>,
    folders?: Folders,
  ) {
    this.#folders = folders;
    this.#cutParams = paramCutter(ignoredParams(listOf(ignoreParam)));
    this.#ignoresQuery = ignoreQuery;
    this.#hasRoutes = isRendering({ render });
  }

  /** The name under which a URL is stored, unless another spelling of it came first. */
  nameOf(url: string): string {
    const start = url.indexOf('#');
    if (start >= 0)
      return (
        this.nameOf(url.slice(0, start)) + (this.#ignoresQuery ? url.slice(start).split('?', 1)[0]! : url.slice(start))
      );
    const folder = this.#folders?.at(url);
    const name = this.#cutParams(this.#ignoresQuery || folder ? withoutQuery(url) : url);
    return folder?.fileUrlOf(name) ?? name;
  }

  seedOf(written: Seed): Pick<Seed, 'url' | 'fallbackUrl'> {
    const { url, fallbackUrl } = this.#hasRoutes ? withRoute(written) : written;
    return { url: this.nameOf(url), fallbackUrl: fallbackUrl && this.nameOf(fallbackUrl) };
  }

  isNamed(url: string, name: string): boolean {
    return comparable(this.nameOf(url)) === comparable(name);
  }

  /** Whether it differs from the name only in spelling or in ignored parameters. A site may insist on those. */
  isVariantOf(url: string, name: string): boolean {
    return comparable(this.#cutParams(url)) === comparable(name);
  }
}
