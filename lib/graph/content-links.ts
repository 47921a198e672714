import { type Place, placesOf } from '../core/facts/link-places.js';
import { domainOf } from '../core/url/names.js';
import { IdList } from './storage/id-list.js';
import { NameTable } from './storage/name-table.js';
import { Spool } from './storage/spool.js';
import { WordLog } from './storage/word-log.js';

/** A link with the same words in the same kind of place is template if more than half of a site's pages have it. */
const FEWEST_PAGES_FOR_A_LINK = 3;
/** A whole list of links is template on fewer, as the menu of one section is. */
const FEWEST_PAGES_FOR_A_LIST = 5;
/** A link for which nothing says where it stands. */
const ANYWHERE: Place[] = [{ link: 0, list: 0 }];

/** The links that no markup puts in the template. Which of them a site repeats is known only when all pages are in. */
export class ContentLinks {
  pages = 0;
  /** For each page: its id, its site, how many places follow, and for each a target and the patterns of its link and list. */
  readonly #rows: WordLog;
  /** Sites, and what they may repeat. The first stands for nothing. */
  readonly #patterns = new NameTable();
  readonly #pagesWith = new IdList();

  constructor(memoryBytes?: number) {
    this.#rows = new WordLog(new Spool({ memoryBytes }));
    this.#patterns.idOf('');
  }

  /** Without `linkPlaces`, all these targets count. */
  add(page: number, targets: readonly number[], linkPlaces: string, urls: NameTable): void {
    const site = this.#patterns.idOf(domainOf(urls.nameOf(page)));
    const seen = new Set([site]);
    const patternOf = (hash: number): number => {
      const pattern = hash === 0 ? 0 : this.#patterns.idOf(`${site} ${hash}`);
      if (pattern > 0) seen.add(pattern);
      return pattern;
    };
    const urlOf = (target: number): string => urls.nameOf(target);
    const known = linkPlaces === '' ? [] : placesOf(targets.map(urlOf), linkPlaces);
    const places = targets.flatMap((target, at) =>
      (known[at] ?? ANYWHERE).flatMap(({ link, list }) => [target, patternOf(link), patternOf(list)]),
    );
    for (const pattern of seen) this.#pagesWith.set(pattern, this.#pagesWith.at(pattern) + 1);
    const at = this.#rows.reserve(3 + places.length);
    this.#rows.words.set([page, site, places.length / 3], at);
    this.#rows.words.set(places, at + 3);
    this.pages++;
  }

  /** A target counts if any link to it is in the content. */
  eachRow(visit: (page: number, targets: number[], start: number, end: number) => void): void {
    const pagesWith = this.#pagesWith;
    for (const words of this.#rows.chunks()) {
      for (let at = 0; at < words.length; ) {
        const [page = 0, site = 0, count = 0] = words.subarray(at, (at += 3));
        const mostWithLink = Math.max(pagesWith.at(site) / 2, FEWEST_PAGES_FOR_A_LINK - 1);
        const targets: number[] = [];
        for (const end = at + 3 * count; at < end; at += 3) {
          const isRepeated =
            pagesWith.at(words[at + 1]!) > mostWithLink || pagesWith.at(words[at + 2]!) >= FEWEST_PAGES_FOR_A_LIST;
          if (!isRepeated) targets.push(words[at]!);
        }
        visit(page, targets, 0, targets.length);
      }
    }
  }
}
