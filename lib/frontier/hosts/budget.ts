/** Subrequests beyond the pages that are left, so that a few silent hosts do not hold up a small budget. */
const SPARE_SUBREQUESTS = 8;

/** A limit on pages. A request reserves a page before it starts, so no request goes beyond the limit. */
export class Budget {
  /** Subrequests in flight. Unbounded, a small budget would still send one to every host of a long list. */
  subrequests = 0;
  #left: number;
  #reserved = 0;
  /** In a shared crawl, other workers may have more. */
  #isAll = true;

  constructor(pages = Infinity) {
    this.#left = pages;
  }

  get canReserve(): boolean {
    return this.#reserved < this.#left && this.subrequests < this.#left + SPARE_SUBREQUESTS;
  }

  get isSpent(): boolean {
    return this.#left <= 0 && this.#isAll;
  }

  get left(): number {
    return this.#left;
  }

  get reserved(): number {
    return this.#reserved;
  }

  /** Makes it this worker's share of a budget. */
  allow(pages: number, isAll: boolean): void {
    this.#left = pages;
    this.#isAll = isAll;
  }

  /** Counts pages that earlier runs fetched. */
  spend(pages: number): void {
    this.#left -= pages;
  }

  reserve(): void {
    this.#reserved++;
  }

  /** Ends a reservation. It is refunded unless it became a page. */
  close(wasPage: boolean): void {
    this.#reserved--;
    if (wasPage) this.#left--;
  }
}
