import { listAt } from '../../core/collections/lists.js';
import type { Result } from '../../core/http/messages.js';
import type { StoredResults } from '../../store/store.js';

type Row = Result & { url: string };

/**
 * Passes each stored row on once, when it can no longer change. A redirect turns into a failure if its chain proves to be
 * a loop, and into a page if a cookie sends us back to it. A counter cannot take that back.
 */
export class FinalRows {
  readonly #open = new Map<string, Row>();
  /** The open redirects that become final with their target. */
  readonly #byTarget = new Map<string, Row[]>();
  readonly #onFinal: (row: Row) => void;

  constructor(onFinal: (row: Row) => void) {
    this.#onFinal = onFinal;
  }

  /** `isAwaited` says that it redirects to a URL that is still to come. */
  add(row: Row, isAwaited: boolean): void {
    const { url, outcome, reason, redirectTo } = row;
    this.#open.delete(url);
    // A shorter way to a chain that was too long may yet be found, so only the end of the run decides.
    if (reason === 'redirect-loop' && redirectTo !== null) return void this.#open.set(url, row);
    if (outcome === 'redirect') {
      this.#open.set(url, row);
      listAt(this.#byTarget, redirectTo!).push(row);
      // Its target may have been stored in the same step, and be about to come.
      if (!isAwaited) setImmediate(() => this.#open.has(redirectTo!) || this.#release(redirectTo!));
      return;
    }
    this.#onFinal(row);
    this.#release(url);
  }

  /** Stops waiting for the targets that another worker is to fetch. */
  releaseElsewhere(isHere: (url: string) => boolean): void {
    for (const target of this.#byTarget.keys()) if (!this.#open.has(target) && !isHere(target)) this.#release(target);
  }

  /** Passes on the rest as the store has them now. */
  async end(store: StoredResults): Promise<void> {
    if (this.#open.size === 0) return;
    // A store that has failed, or a revisit that has dropped a row, leaves them as they came.
    const stored = await store.rows([...this.#open.keys()]).catch(() => []);
    for (const row of stored) this.#open.set(row.url, row);
    for (const row of this.#open.values()) this.#onFinal(row);
    this.#open.clear();
    this.#byTarget.clear();
  }

  #release(url: string): void {
    const ended = [url];
    for (const target of ended) {
      for (const row of this.#byTarget.get(target) ?? []) {
        if (this.#open.get(row.url) !== row) continue;
        this.#open.delete(row.url);
        this.#onFinal(row);
        ended.push(row.url);
      }
      this.#byTarget.delete(target);
    }
  }
}
