import type { Fleet } from '../../store/coordinator.js';
import type { Budget } from '../hosts/budget.js';

/** What a worker asks for beyond its open requests grows by this factor when it runs out, and halves in this time. */
const GROWTH = 4;
const HALF_LIFE_MS = 500;
const MOST_SPARE = 4096;

/** A worker's share of the page budget. It holds about what it is using, so that a slow worker keeps little from the others. */
export class BudgetShare {
  readonly #fleet: Fleet;
  readonly #budget: Budget;
  readonly #maxPages: number;
  #granted = 0;
  #spare = 0;
  #askedAt = 0;

  constructor(fleet: Fleet, budget: Budget, maxPages: number) {
    this.#fleet = fleet;
    this.#budget = budget;
    this.#maxPages = maxPages;
    this.lose();
  }

  lose(): void {
    this.#budget.allow((this.#granted = 0), false);
  }

  async renew(hasRunOut: boolean): Promise<void> {
    const budget = this.#budget;
    const now = performance.now();
    const faded = this.#spare * 0.5 ** ((now - this.#askedAt) / HALF_LIFE_MS);
    const used = this.#granted - budget.left;
    this.#spare = Math.min(Math.max(hasRunOut ? GROWTH * Math.max(faded, 1) : faded, 2 * used), MOST_SPARE);
    this.#askedAt = now;
    const wanted = budget.reserved + Math.floor(this.#spare);
    if (wanted === 0 && this.#granted === 0) return;
    // What it gives up is gone here before the database hears of it.
    budget.allow(Math.min(budget.left, wanted), false);
    this.#granted = await this.#fleet.reserve(wanted, this.#maxPages);
    budget.allow(this.#granted, false);
  }
}
