import { type LastRun, noteRun } from '../store/sql/last-run.js';
import { indexState, setIndexState } from '../store/sql/search-index.js';
import type { Sql } from '../store/sql/sql.js';
import type { Terminal } from './terminal.js';

/** `pages` is how many the run fetched. */
type CloseJournal = (pages: number, wasInterrupted: boolean) => Promise<LastRun>;

/** Keeps a run's warnings for the report. It marks a state as interrupted until the run ends, so a kill leaves the mark set. */
export async function openJournal(sql: Sql | undefined, terminal: Terminal): Promise<CloseJournal> {
  const runWith = (wasInterrupted: boolean): LastRun => ({ wasInterrupted, warnings: terminal.warnings });
  let noted = Promise.resolve();
  function note(wasInterrupted: boolean): Promise<void> {
    const write = async (): Promise<void> => sql && noteRun(sql, runWith(wasInterrupted));
    return (noted = noted.then(write, write));
  }
  const wasIndexed = sql !== undefined && (await indexState(sql.query)) === 'complete';
  if (wasIndexed) await setIndexState(sql.query, 'partial');
  await note(true);
  // A state that cannot be written ends the crawl by itself.
  terminal.onWarning = () => void note(true).catch(() => {});
  return async (pages, wasInterrupted) => {
    terminal.onWarning = undefined;
    if (wasIndexed && pages === 0) await setIndexState(sql.query, 'complete');
    await note(wasInterrupted);
    return runWith(wasInterrupted);
  };
}
