import { isDeepStrictEqual } from 'node:util';
import { slices } from '../../core/collections/lists.js';
import { type StoredFacts, EMPTY_FACTS } from '../../core/facts/names.js';
import { type CrawlOptions, sparingWarner } from '../../core/options/options.js';
import type { Change, Page } from '../../core/records.js';
import { KeptFields, trimmed } from '../../crawl/finished/kept-fields.js';
import { PAGES_AT_ONCE } from '../../crawl/finished/kept-reader.js';
import { isNotModified } from '../../store/revisit.js';
import { announce, changeAt, markAnnounced, type PageChange, unlinkedPage } from '../../store/sql/changes.js';
import { hasStagedChange } from '../../store/sql/staged.js';
import type { StateStore } from '../../store/sql/state-store.js';
import { isUnjudged } from '../../store/store.js';

export interface ChangeReader {
  /** It also takes the pages that have no change, and each as it is fetched. */
  wantsAll: boolean;
  /** False means that the page was lost. */
  take(page: Page & { change?: Change }): boolean | Promise<boolean>;
  /** For a pipe: its other end has closed, and may have dropped what the pipe had taken. */
  hasLeft?(): boolean;
}

/** Hands the changes of one round to a reader, and notes in the state which it has finished with. */
export class ChangeFeed {
  readonly fields: KeptFields;
  readonly #state: StateStore;
  readonly #options: CrawlOptions;
  readonly #reader: ChangeReader;
  readonly #warn: (subject: string, message: string) => void;
  readonly #taken: number[] = [];

  constructor(state: StateStore, options: CrawlOptions, reader: ChangeReader) {
    this.fields = new KeptFields(state, options);
    this.#state = state;
    this.#options = options;
    this.#reader = reader;
    this.#warn = sparingWarner(options);
  }

  /** Passes on a page that the stages have just emitted, with its change as far as that is known by now. */
  readonly pass = async (page: Page): Promise<boolean> => {
    // The round may yet be held, so pages of a trial, and pages with a staged change, are passed on only at its end.
    const { phase, sql } = this.#state;
    const comparesContent = this.#options.compare === 'content';
    if (phase === 'trial' && page.outcome === 'ok') return true;
    if (isUnjudged(phase) && (await hasStagedChange(sql, page.url, comparesContent))) return true;
    // A 304 has no content, and what an earlier run left unread has only what that run kept.
    const isEmpty = (name: keyof StoredFacts): boolean =>
      isDeepStrictEqual((page as StoredFacts)[name], EMPTY_FACTS[name]);
    const mayLack = page.outcome === 'ok' && (isNotModified(page) || this.fields.names.some(isEmpty));
    const isWhole = !mayLack || (await this.fields.fill([page]))[0];
    const change = await changeAt(sql, page.url, comparesContent);
    // An answer that is no evidence leaves the stored page standing.
    const isThat = change?.hasResult && (change.change === 'gone') === (page.outcome !== 'ok');
    return isThat && isWhole ? this.#hand(page, change) : this.#reader.take(page);
  };

  /** Emits from the state those that the reader has yet to get. False if any is left. */
  async deliver(changes: readonly PageChange[]): Promise<boolean> {
    let isComplete = true;
    for (const batch of slices(
      changes.filter(({ isRead }) => !isRead),
      PAGES_AT_ONCE,
    )) {
      const stored = await this.#state.pagesAt(batch.map(({ url }) => url));
      const pages: Page[] = [];
      for (const { id, url } of batch) pages.push(stored.get(url) ?? (await unlinkedPage(this.#state.sql, id, url)));
      const areWhole = await this.fields.fill(pages);
      for (const [at, page] of pages.entries()) {
        if (!areWhole[at]) this.#warn(page.url, 'its change waits for the next recrawl, which asks for the page again');
        else if (!(await this.#hand(trimmed(page, this.#options), batch[at]!))) return false;
      }
      isComplete &&= !areWhole.includes(false);
    }
    return isComplete;
  }

  async close(): Promise<void> {
    await this.fields.close();
    if (this.#reader.hasLeft?.()) await markAnnounced(this.#state.sql, this.#taken, false);
  }

  async #hand(page: Page, change: PageChange): Promise<boolean> {
    await announce(this.#state.sql, change);
    if (!(await this.#reader.take({ ...page, change: change.change }))) return false;
    await markAnnounced(this.#state.sql, [change.id], true);
    this.#taken.push(change.id);
    return true;
  }
}
