interface HasUrl {
  url: string;
}

const SLOTS = 1 << 16;

/**
 * For a list of links, a number for each. Equal URLs tend to have equal numbers, and nothing depends on it but speed. Numbers that
 * could be trusted would have to be shared by all threads and kept from users' stages, and would make a crawl only 2% faster.
 */
export const linkHints = new WeakMap<readonly HasUrl[], readonly number[]>();

/** Stands in front of a map from URLs, whose lookups would be the largest cost of a link. Its values must not change until it is cleared. */
export class HintedLookup<Value> {
  #urls: string[] = [];
  #values: Value[] = [];

  clear(): void {
    [this.#urls, this.#values] = [[], []];
  }

  valuesOf<Link extends HasUrl>(links: readonly Link[], lookUp: (link: Link) => Value): Value[] {
    const hints = linkHints.get(links);
    if (!hints) return links.map(lookUp);
    if (this.#urls.length === 0) [this.#urls, this.#values] = [Array(SLOTS), Array(SLOTS)];
    // A store keeps this list, and one that grew would have spare room.
    const values = Array<Value>(links.length);
    for (let at = 0; at < links.length; at++) {
      const link = links[at]!;
      const slot = hints[at]! & (SLOTS - 1);
      if (this.#urls[slot] !== link.url) {
        this.#values[slot] = lookUp(link);
        this.#urls[slot] = link.url;
      }
      values[at] = this.#values[slot]!;
    }
    return values;
  }
}
