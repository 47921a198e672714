/** The number for an href that is no link. */
export const NO_URL = -1;
/** Beyond either, a thread starts its numbers again. */
const MAX_URLS = 2 ** 16;
const MAX_CHARACTERS = 2 ** 22;

/** The URLs that were numbered since the last delta. They replace all that had `firstId` or a higher number. */
export interface Delta {
  firstId: number;
  urls: string[];
}

/**
 * Numbers the URLs that a parser thread finds, so that each is sent once and is a number after that. The main thread
 * then has the very same string each time, and its maps need neither hash it again nor compare its characters.
 */
export class UrlDictionary {
  readonly urls: string[] = [];
  /** Changes when the numbers start again. */
  generation = 0;
  readonly #ids = new Map<string, number>();
  /** For each URL, the last page that had it. */
  readonly #lastPages: number[] = [];
  /** Kept apart, since reaching for each string would miss the processor's cache. */
  readonly #lengths: number[] = [];
  #page = 0;
  #characters = 0;
  #sent = 0;

  idOf(url: string): number {
    let id = this.#ids.get(url);
    if (id === undefined) {
      // A substring would keep its page alive. `detached` gives a kind of string that is slow to compare.
      const copy = Buffer.from(url).toString();
      this.#ids.set(copy, (id = this.urls.push(copy) - 1));
      this.#lastPages[id] = 0;
      this.#lengths[id] = url.length;
      this.#characters += url.length;
    }
    return id;
  }

  lengthOf(id: number): number {
    return this.#lengths[id]!;
  }

  beginPage(): void {
    this.#page++;
  }

  /** True once for each page and URL. */
  isNewOnPage(id: number): boolean {
    if (id === NO_URL || this.#lastPages[id] === this.#page) return false;
    this.#lastPages[id] = this.#page;
    return true;
  }

  /** The numbers that were given out are not to be used after this. */
  delta(): Delta {
    const delta = { firstId: this.#sent, urls: this.urls.slice(this.#sent) };
    if (this.urls.length > MAX_URLS || this.#characters > MAX_CHARACTERS) {
      this.#ids.clear();
      this.urls.length = this.#characters = 0;
      this.generation++;
    }
    this.#sent = this.urls.length;
    return delta;
  }
}

/** Brings a copy of a dictionary's `urls` up to date. It needs every delta, in order. */
export function applyDelta(copy: string[], { firstId, urls }: Delta): void {
  copy.length = firstId;
  for (const url of urls) copy.push(url);
}
