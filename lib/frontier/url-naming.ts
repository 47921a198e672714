import type { CrawlOptions } from '../options/options.js';
import { listOf } from '../options/rules.js';
import { ignoredParams, paramCutter } from '../url/ignored-params.js';
import { comparable, withoutQuery } from '../url/names.js';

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
}
