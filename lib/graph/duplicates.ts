import { IdList } from './storage/id-list.js';
import { NameTable } from './storage/name-table.js';

/** What `Duplicates` has to know of the crawl. */
interface Urls {
  table: NameTable;
  redirectTargets: Uint32Array;
  isPage(id: number): boolean;
}

/** Finds the pages that are one: those with the same bytes, and a page and its canonical URL. */
export class Duplicates {
  readonly #pages = new IdList();
  /** Digests and canonical URLs. The first stands for none. */
  readonly #labels = new NameTable();
  readonly #digests = new IdList();
  readonly #canonicals = new IdList();

  get pages(): number {
    return this.#pages.length;
  }

  add(page: number, digest: string, canonical = ''): void {
    this.#labels.idOf('');
    this.#pages.push(page);
    this.#digests.push(this.#labels.idOf(digest));
    this.#canonicals.push(this.#labels.idOf(canonical));
  }

  /**
   * For each id the page that stands for it. Of a group, that is one which names no other as canonical, then one that
   * others name, then the shortest URL, then the first. `isLeftOut` pages join no group.
   */
  standIns(urls: Urls, isLeftOut: (id: number) => boolean): Int32Array {
    const { table, redirectTargets } = urls;
    const parents = Int32Array.from({ length: table.length }, (_, id) => id);
    const merit = new Int8Array(table.length);
    const firstWith = new Int32Array(this.#labels.length).fill(-1);
    const pairs = new IdList();
    for (const [at, page] of this.#pages.view().entries()) {
      if (isLeftOut(page)) continue;
      const digest = this.#digests.at(at);
      if (firstWith[digest]! < 0) firstWith[digest] = page;
      const canonical = redirectTargets[table.find(this.#labels.nameOf(this.#canonicals.at(at)))] ?? page;
      const namesOther = canonical !== page && urls.isPage(canonical) && !isLeftOut(canonical);
      if (namesOther) [merit[page], merit[canonical]] = [-1, merit[canonical] || 1];
      for (const other of [firstWith[digest]!, namesOther ? canonical : page])
        if (other !== page) [page, other].forEach((id) => pairs.push(id));
    }

    function rootOf(id: number): number {
      for (; parents[id] !== id; id = parents[id]!) parents[id] = parents[parents[id]!]!;
      return id;
    }
    function isBetter(a: number, b: number): boolean {
      const [first, second] = [table.nameOf(a), table.nameOf(b)];
      return (merit[a]! - merit[b]! || second.length - first.length || (first < second ? 1 : -1)) > 0;
    }
    for (let at = 0; at < pairs.length; at += 2) {
      const [a, b] = [rootOf(pairs.at(at)), rootOf(pairs.at(at + 1))];
      if (isBetter(a, b)) parents[b] = a;
      else parents[a] = b;
    }
    return parents.map((_, id) => rootOf(id));
  }
}
