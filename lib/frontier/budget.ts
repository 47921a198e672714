/** A limit on pages. A request reserves a page before it starts, so no request goes beyond the limit. */
export class Budget {
  #left: number;
  #reserved = 0;

  constructor(pages = Infinity) {
    this.#left = pages;
  }

  get canReserve(): boolean {
    return this.#reserved < this.#left;
  }

  get isSpent(): boolean {
    return this.#left <= 0;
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
