import { type LastRun, noteRun } from '../store/sql/last-run.js';
import { type IndexState, indexState, setIndexState } from '../store/sql/search-index.js';
import type { Sql } from '../store/sql/sql.js';
import type { Terminal } from './terminal.js';

/** Keeps a run's warnings for the report, and tells a state that the run is under way. That stays true after a kill. */
export class RunJournal {
  readonly #sql: Sql | undefined;
  readonly #terminal: Terminal;
  #index: IndexState | undefined;
  #noted: Promise<void> = Promise.resolve();

  static async open(sql: Sql | undefined, terminal: Terminal): Promise<RunJournal> {
    const journal = new RunJournal(sql, terminal);
    journal.#index = sql && (await indexState(sql.query));
    if (journal.#index === 'complete') await setIndexState(sql!.query, 'partial');
    await journal.#note(true);
    // A state that cannot be written ends the crawl by itself.
    terminal.onWarning = () => void journal.#note(true).catch(() => {});
    return journal;
  }

  private constructor(sql: Sql | undefined, terminal: Terminal) {
    this.#sql = sql;
    this.#terminal = terminal;
  }

  /** `pages` is how many the run fetched. */
  async close(pages: number, wasInterrupted: boolean): Promise<LastRun> {
    this.#terminal.onWarning = undefined;
    if (this.#index === 'complete' && pages === 0) await setIndexState(this.#sql!.query, 'complete');
    await this.#note(wasInterrupted);
    return this.#runWith(wasInterrupted);
  }

  #runWith(wasInterrupted: boolean): LastRun {
    return { wasInterrupted, warnings: this.#terminal.warnings };
  }

  #note(wasInterrupted: boolean): Promise<void> {
    const write = async (): Promise<void> => this.#sql && noteRun(this.#sql, this.#runWith(wasInterrupted));
    return (this.#noted = this.#noted.then(write, write));
  }
}
